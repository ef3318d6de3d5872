// What would help a check that ended "Unverified", each with the button that does it.

import { h, requestButton } from "./dom.js";
import { whyLocked } from "./setup.js";
import { t } from "./strings.js";
import { lookOf, wasOnlyScreened } from "./verdict.js";

/** @import { Check, Setup } from "./types.js" */

/** @typedef {"english" | "evidence" | "search" | "allowSearches" | "contact" | "retry" | "wikipedia" | "factChecks" | "review" | "reword"} Hint */

/** The most promising first. Without `setup`, only what the check itself shows. @param {Check} check @param {Setup} [setup] @returns {Hint[]} */
export function hintsFor(check, setup) {
  if (check.status !== "done" || lookOf(check).name !== "unverified") return [];
  const codes = (check.warnings ?? []).map(({ code }) => code);
  if (codes.includes("unsupported_language")) return ["english"];
  if (wasOnlyScreened(check)) return ["evidence"];
  if (check.own_evidence_only) return check.draft ? [] : ["reword"];
  const wasNotSearched = check.private || codes.includes("web_not_searched");
  /** @param {"searches" | "contact" | "fact_checks" | "wikipedia"} choice */
  const mayChange = (choice) => setup && !whyLocked(setup, choice);
  /** @type {[Hint, unknown][]} */
  const offers = [
    ["retry", codes.includes("source_failed") || codes.includes("library_not_searched")],
    [
      "wikipedia",
      wasNotSearched && ["offered", "failed"].includes(setup?.wikipedia?.state ?? "") && mayChange("wikipedia"),
    ],
    ["search", wasNotSearched && (setup ? setup.searches : check.private)],
    ["allowSearches", !setup?.searches && mayChange("searches")],
    ["contact", !wasNotSearched && setup?.needs_contact && mayChange("contact")],
    ["factChecks", ["offered", "failed"].includes(setup?.fact_checks.state ?? "") && mayChange("fact_checks")],
    ["review", canBeReviewed(check, setup)],
    ["reword", true],
  ];
  return offers.filter(([, applies]) => applies).map(([hint]) => hint);
}

/** @param {Check} check @param {Setup} [setup] */
export function canBeReviewed({ basis, evidence, warnings = [] }, setup) {
  const wasRefused = warnings.some(({ code }) => code === "panel_skipped" || code === "unsupported_language");
  return Boolean(setup && setup.llm !== "off" && !wasRefused && basis === "evidence" && evidence?.items.length);
}

/** It names the download, if a click would start one. @param {Setup} [setup] */
export function reviewLabel(setup) {
  const absent = setup?.models.find(({ name, state }) => name === "llm" && state === "absent");
  return absent ? t("report.getReview", { size: (absent.download_mb / 1000).toFixed(1) }) : t("report.askReview");
}

/** Why there is no button for more evidence, if the reader cannot turn it on. @param {Setup} [setup] */
export function obstacleIn(setup) {
  return setup && !setup.searches && whyLocked(setup, "searches") ? t("hint.noSearches") : "";
}

/**
 * @param {{ hints: Hint[], searched: string[] | null, obstacle: string, review: string }} offer
 * @param {Record<Hint, () => unknown>} act
 */
export function drawHints({ hints, searched, obstacle, review }, act) {
  if (!hints.length) return [];
  const rows = hints.map((hint, at) => {
    const label = hint === "review" ? review : t(`hintButton.${hint}`);
    return h(
      "li",
      {},
      h("span", {}, t(`hint.${hint}`)),
      requestButton(label, act[hint], at ? {} : { class: "primary" }),
    );
  });
  const lacksEvidence = obstacle && !["english", "evidence"].includes(hints[0] ?? "");
  const where = searched?.length ? t("hint.searched", { places: searched.join("; ") }) : t("hint.nothingSearched");
  const others = rows.length > 1 && h("details", {}, h("summary", {}, t("hint.others")), h("ul", {}, ...rows.slice(1)));
  return [
    searched && h("p", { class: "quiet" }, where),
    h("h2", {}, t("hint.heading")),
    h("ul", {}, rows[0]),
    others,
    lacksEvidence && h("p", { class: "quiet" }, obstacle),
  ];
}
