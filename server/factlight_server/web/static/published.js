// What has been published before: the fact checks that match, and earlier copies of the picture or footage.

import { h, link } from "./dom.js";
import { day, named, t } from "./strings.js";

/** @import { Copy, FactCheck } from "./types.js" */

/** "Snopes rated a matching claim False". A rating that is a whole paragraph is given by its meaning. @param {FactCheck} check */
export function ratedWords({ publisher, rating, meaning, matched_by = "words" }) {
  const isShort = rating.length > 0 && rating.length <= 32;
  const values = { who: publisher || t("checked.someone"), what: named("checked", matched_by) };
  if (!isShort && meaning === "unknown") return t("checked.unrated", values);
  return t("checked.rated", { ...values, rating: isShort ? rating.replace(/\.$/, "") : named("meaning", meaning) });
}

/** @param {FactCheck[]} checks */
export function drawFactChecks(checks) {
  return checks.length ? [h("h2", {}, t("checked.heading")), h("ul", { class: "rows" }, ...checks.map(drawOne))] : [];
}

/** @param {FactCheck} check */
function drawOne(check) {
  const who = check.publisher || t("checked.someone");
  const about = [
    check.date && day(check.date),
    check.claimant && t("checked.claimant", { name: check.claimant }),
    check.matched_by === "words"
      ? t("checked.strength", { percent: Math.min(99, Math.round(100 * check.strength)) })
      : named("checkedBy", check.matched_by ?? ""),
  ];
  return h(
    "li",
    { class: "fact-check" },
    h(
      "p",
      { dir: "auto" },
      link(check.url, who),
      ": ",
      h("strong", { dir: "auto" }, check.rating || t("checked.noRating")),
    ),
    h("blockquote", { dir: "auto" }, check.claim),
    check.explanation && h("p", { dir: "auto" }, check.explanation),
    h("p", { class: "quiet" }, about.filter(Boolean).join(" · ")),
    check.asserted === false && h("p", { class: "quiet" }, t("checked.notAsserted")),
  );
}

/** @param {Copy[]} copies */
export function drawCopies(copies) {
  const rows = copies.map(({ url, title, date, frames }) =>
    h(
      "li",
      {},
      h("p", {}, link(url, title || url || t("copy.untitled")), ", ", date ? day(date) : t("report.undated")),
      ...frames.map((pair) =>
        h(
          "div",
          { class: "pair" },
          drawFrame(pair.thumbnail, t("copy.checked"), pair.seconds),
          drawFrame(pair.source_thumbnail, t("copy.source"), pair.source_seconds),
        ),
      ),
    ),
  );
  return rows.length ? [h("h2", {}, t("copy.heading")), h("ul", { class: "rows" }, ...rows)] : [];
}

/** @param {string} thumbnail @param {string} name @param {number | null | undefined} seconds */
function drawFrame(thumbnail, name, seconds) {
  const caption = typeof seconds === "number" ? t("copy.at", { name, seconds: Math.round(seconds) }) : name;
  // Any other address would have the browser fetch from wherever the server said.
  const src = thumbnail.startsWith("data:image/") ? thumbnail : "";
  return h("figure", {}, h("img", { src, alt: "" }), h("figcaption", { class: "quiet" }, caption));
}
