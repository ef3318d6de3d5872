// The words and sign for each state. A screen's result never gets a tick: it has checked no fact.

import { h } from "./dom.js";
import { named } from "./strings.js";

/** @import { Check, CheckSummary } from "./types.js" */

const LOOKS = /** @type {const} */ ({
  checking: ["…", "plain"],
  reads_real: ["≈", "calm"],
  reads_fake: ["!", "caution"],
  supported: ["✓", "good"],
  contradicted: ["✕", "bad"],
  unverified: ["?", "plain"],
  satire: ["S", "caution"],
  not_an_article: ["–", "plain"],
  no_post: ["–", "plain"],
  no_image: ["–", "plain"],
  unreachable: ["off", "plain"],
  key_required: ["key", "plain"],
  failed: ["err", "plain"],
});

/** @typedef {keyof typeof LOOKS} StateName */
/** @typedef {ReturnType<typeof look>} Look */

/** @param {StateName} name @param {string | null} [stage] */
export function look(name, stage) {
  const [sign, tone] = LOOKS[name];
  return { name, sign, tone, label: named("state", name), progress: stage ? named("stage", stage) : "" };
}

/** @param {Check | CheckSummary} check */
export function lookOf(check) {
  return look(stateOf(check), check.stage);
}

/** @param {Check | CheckSummary} check @returns {StateName} */
function stateOf(check) {
  if (check.status === "failed") return "failed";
  if (check.source?.satire) return "satire";
  if (check.verdict === "uncertain") {
    if (check.status === "running") return "checking";
    const noArticle = check.basis === "screen" && check.screen?.abstention?.code === "not_an_article";
    return noArticle ? "not_an_article" : "unverified";
  }
  if (check.basis === "screen") return check.verdict === "real" ? "reads_real" : "reads_fake";
  return check.verdict === "real" ? "supported" : "contradicted";
}

/** @param {Look} look */
export function chip({ sign, tone, label, progress }) {
  return h(
    "span",
    { class: `chip ${tone}` },
    h("span", { class: "sign", "aria-hidden": "true" }, sign),
    h("span", {}, label, progress && h("span", { class: "progress" }, ` ${progress}`)),
  );
}
