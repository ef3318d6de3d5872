// The panel's discussion, and what it found in the wording.

import { h } from "./dom.js";
import { withCitations } from "./evidence.js";
import { named, t } from "./strings.js";

/** @import { Check, Judgement, Persuasion } from "./types.js" */

/** @param {Pick<Check, "panel" | "final" | "usage">} check */
export function drawPanel({ panel, final, usage }) {
  if (!panel) return [];
  const turns = panel.exchanges.flatMap(({ persona, question, answer, citations }) => [
    h("dt", {}, h("b", {}, `${named("persona", persona)}: `), question),
    h("dd", {}, ...withCitations(answer, citations)),
  ]);
  if (panel.first_judge) turns.push(...drawJudge(t("report.judge"), panel.first_judge));
  if (panel.judge) turns.push(...drawJudge(t(panel.first_judge ? "report.judgeAgain" : "report.judge"), panel.judge));
  const leaning = final && { side: named("leaning", final.verdict) };
  return [
    h("h2", {}, t("report.panel")),
    h("dl", {}, ...turns),
    leaning && h("p", { class: "quiet" }, t(final.decided ? "report.finalDecided" : "report.finalAdvice", leaning)),
    h("p", { class: "quiet" }, t("report.panelNote", { model: panel.model, calls: usage?.calls ?? 0 })),
  ];
}

/** @param {string} heading @param {Judgement} judgement */
function drawJudge(heading, { verdict, justification, citations, outside_knowledge, accepted }) {
  return [
    h("dt", {}, h("b", {}, `${heading}: `), named("opinion", verdict)),
    h(
      "dd",
      {},
      ...withCitations(justification, citations),
      !accepted && h("em", {}, ` ${t("report.overruled")}`),
      outside_knowledge && h("p", { class: "quiet" }, h("b", {}, `${t("report.outside")} `), outside_knowledge),
    ),
  ];
}

/** @param {Persuasion | null | undefined} persuasion */
export function drawPersuasion(persuasion) {
  if (!persuasion) return [];
  const rows = persuasion.spans.map(({ quote, technique, category }) =>
    h(
      "li",
      {},
      h("mark", { dir: "auto" }, quote),
      h("p", { class: "quiet" }, `${named("technique", technique)} · ${named("category", category)}`),
    ),
  );
  return [
    h("h2", {}, t("report.persuasion")),
    rows.length > 0 && h("ul", { class: "rows" }, ...rows),
    h("p", { class: "quiet" }, t(rows.length ? "report.persuasionNote" : "report.noPersuasion")),
  ];
}
