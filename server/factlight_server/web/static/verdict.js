// The words and sign for each state. A screen's result never gets a tick: it has checked no fact.

import { h } from "./dom.js";
import { ratedWords } from "./published.js";
import { named, t } from "./strings.js";

/** @import { Check, CheckSummary } from "./types.js" */

const LOOKS = /** @type {const} */ ({
  checking: ["…", "plain"],
  reads_real: ["≈", "calm"],
  reads_fake: ["!", "caution"],
  supported: ["✓", "good"],
  contradicted: ["✕", "bad"],
  one_supports: ["✓", "calm"],
  one_contradicts: ["✕", "caution"],
  part_contradicted: ["!", "caution"],
  unverified: ["?", "plain"],
  open_question: ["i", "plain"],
  nothing_to_check: ["–", "plain"],
  checked_before: ["!", "caution"],
  checked_true: ["i", "calm"],
  checkers_disagree: ["≠", "caution"],
  satire: ["S", "caution"],
  mismatch: ["!", "caution"],
  no_video: ["–", "plain"],
  protected_video: ["–", "plain"],
  blank_video: ["–", "plain"],
  ad_playing: ["…", "plain"],
  not_an_article: ["–", "plain"],
  no_post: ["–", "plain"],
  no_image: ["–", "plain"],
  unreachable: ["off", "plain"],
  key_required: ["key", "plain"],
  not_paired: ["key", "plain"],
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
  if (check.ruling?.rating) {
    const state = check.verdict === "uncertain" ? "checked_before" : stateOfWeighed(check);
    return { ...look(state), label: t("ruling.label", { rating: named("rated", check.ruling.rating) }) };
  }
  const found = lookOfVerdict(check);
  const isAnswered = check.claim?.form === "yes_no" && check.verdict !== "uncertain";
  if (!isAnswered) return found;
  return { ...found, label: t(check.verdict === "real" ? "state.yes" : "state.no", { finding: found.label }) };
}

/** @param {Check | CheckSummary} check */
function lookOfVerdict(check) {
  const state = stateOf(check);
  // A fact check of the page's address or picture is not about the reader's own sentence.
  const matches = (check.fact_checks ?? []).filter(
    (one) => !check.own_claim || one.asserted || one.matched_by === "words",
  );
  const rated = matches.filter(({ meaning }) => meaning !== "unknown");
  const first = rated.find(({ asserted }) => asserted) ?? matches[0];
  const isFromOtherEvidence = check.verdict !== "uncertain" && check.basis !== "screen" && !first?.asserted;
  if (!first || ["failed", "satire", "part_contradicted"].includes(state) || isFromOtherEvidence)
    return look(state, check.stage);
  if (check.verdict === "uncertain" && new Set(rated.map(({ meaning }) => meaning === "true")).size > 1) {
    return look("checkers_disagree", check.stage);
  }
  if (state === "mismatch" && first.meaning === "true") return look(state, check.stage);
  const isDecided = check.verdict !== "uncertain" && first.asserted;
  const open = first.meaning === "true" ? "checked_true" : "checked_before";
  return { ...look(isDecided ? state : open, check.stage), label: ratedWords(first) };
}

/** @param {Check | CheckSummary} check @returns {StateName} */
function stateOf(check) {
  if (check.status === "failed") return "failed";
  // The outlet, the footage and the writing are the page's, and say nothing of the reader's own sentence.
  if (check.own_claim) {
    if (check.verdict !== "uncertain" && check.basis !== "screen") return stateOfWeighed(check);
    if (check.status === "running") return "checking";
    return whyOpen(check) ?? "unverified";
  }
  if (check.source?.satire) return "satire";
  // A true title over another story's footage must not get a tick.
  if (check.verdict !== "fake" && check.warnings?.some(({ code }) => code === "footage_mismatch")) return "mismatch";
  if (check.verdict === "uncertain") {
    if (check.status === "running") return "checking";
    const reason = whyOpen(check);
    if (reason) return reason;
    if ("footage" in check && check.footage?.abstention?.code === "blank_footage") return "blank_video";
    const noArticle = check.basis === "screen" && check.screen?.abstention?.code === "not_an_article";
    return noArticle ? "not_an_article" : "unverified";
  }
  if (check.basis === "screen") return check.verdict === "real" ? "reads_real" : "reads_fake";
  return stateOfWeighed(check);
}

/** What says more than "Unverified". @param {Check | CheckSummary} check @returns {StateName | null} */
function whyOpen({ warnings = [], claim }) {
  if (warnings.some(({ code }) => code === "claim_contradicted")) return "part_contradicted";
  if (warnings.some(({ code }) => code === "nothing_to_check")) return "nothing_to_check";
  return claim?.form === "open" ? "open_question" : null;
}

/** @param {Check} check */
export function wasOnlyScreened({ basis, coverage, evidence }) {
  return basis === "screen" && !coverage && !evidence;
}

/** What the article, claim or video is called. A verdict is about `own_claim` instead, if that is set. @param {Check | CheckSummary} check */
export function nameOf({ title, first_words, claim, own_claim, url }) {
  return title || first_words || (!own_claim && claim?.text) || url || t("home.untitled");
}

/** @param {Pick<Check, "verdict" | "single_source">} weighed @returns {StateName} */
export function stateOfWeighed({ verdict, single_source }) {
  if (verdict === "uncertain") return "unverified";
  if (single_source) return verdict === "real" ? "one_supports" : "one_contradicts";
  return verdict === "real" ? "supported" : "contradicted";
}

/** @param {Pick<Look, "tone" | "label"> & { sign: string, progress?: string }} look */
export function chip({ sign, tone, label, progress }) {
  return h(
    "span",
    { class: `chip ${tone}` },
    h("span", { class: "sign", "aria-hidden": "true" }, sign),
    h("span", {}, label, progress && h("span", { class: "progress" }, ` ${progress}`)),
  );
}
