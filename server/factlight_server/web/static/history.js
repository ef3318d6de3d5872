// An item's other checks, and the reader's correction.

import { button, h } from "./dom.js";
import { dateAndTime, t } from "./strings.js";
import { chip, lookOf, nameOf } from "./verdict.js";

/** @import { Check, CheckSummary, Feedback } from "./types.js" */

/** This check's own, or else the newest of a check of the same claim. @param {Check} check @param {CheckSummary[]} history */
export function correctionOf(check, history) {
  const alike = history.filter((one) => one.correction && (one.own_claim ?? "") === (check.own_claim ?? ""));
  return (alike.find(({ id }) => id === check.id) ?? alike[0])?.correction ?? null;
}

/** @param {Feedback | null} correction */
export function drawCorrection(correction) {
  if (!correction) return [];
  return [
    h("h2", {}, t("feedback.yours")),
    h("p", {}, t(`feedback.${correction.label}`)),
    correction.note && h("blockquote", { class: "note", dir: "auto" }, correction.note),
  ];
}

/** @param {CheckSummary[]} others @param {((other: CheckSummary) => unknown) | undefined} open */
export function drawHistory(others, open) {
  const rows = others.map((other) => {
    const when = dateAndTime(other.checked_at);
    return h(
      "li",
      {},
      h("p", { dir: "auto" }, other.own_claim ?? nameOf(other)),
      h("p", { class: "actions" }, chip(lookOf(other)), open ? button(when, () => open(other)) : when),
    );
  });
  const heading = h("summary", {}, h("h2", {}, t("report.history", { count: rows.length })));
  return rows.length ? [h("details", {}, heading, h("ul", { class: "rows" }, ...rows))] : [];
}
