// The panel's discussion, and what it found in the wording.

import { h } from "./dom.js";
import { withCitations } from "./evidence.js";
import { named, t } from "./strings.js";

/** @import { Check, Judgement, Persuasion } from "./types.js" */

/** A judge that was overruled is left out: it would only confuse. @param {Pick<Check, "panel" | "final" | "verdict">} check */
export function drawPanel({ panel, final, verdict }) {
  if (!panel) return [];
  const turns = panel.exchanges.flatMap(({ persona, question, answer, citations }) => [
    h("dt", {}, h("b", {}, `${named("persona", persona)}: `), h("bdi", {}, question)),
    h("dd", { dir: "auto" }, ...withCitations(answer, citations)),
  ]);
  if (panel.judge?.verdict === verdict) turns.push(...drawJudge(panel.judge));
  if (!turns.length) return [];
  return [
    h("h2", {}, t("report.panel")),
    h("dl", {}, ...turns),
    final?.decided && h("p", { class: "quiet" }, t("report.finalDecided", { side: named("leaning", final.verdict) })),
    h("p", { class: "quiet" }, t("report.panelNote", { model: panel.model })),
  ];
}

/** @param {Judgement} judgement */
function drawJudge({ verdict, justification, citations, outside_knowledge }) {
  return [
    h("dt", {}, h("b", {}, `${t("report.judge")}: `), named("opinion", verdict)),
    h(
      "dd",
      {},
      ...withCitations(justification, citations),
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
