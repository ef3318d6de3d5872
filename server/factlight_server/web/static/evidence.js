// The evidence, and citations of it.

import { button, h, link } from "./dom.js";
import { day, named, t, withIsolatedQuotes } from "./strings.js";

/** @import { Check, EvidenceItem, Source } from "./types.js" */

// These reasons only repeat the item's quote.
const QUOTING = ["supports", "contradicts", "debunks", "linked", "answers"];

/** @param {Source} source */
export function ratingOf(source) {
  return named("rating", source.satire ? "satire" : (source.rating ?? "unknown"));
}

/** What each list says, so that a reader can see who disagrees. @param {Source} source */
export function ratersOf({ ratings = [] }) {
  return ratings.map(({ rating, origin, date }) =>
    t("report.ratedBy", { rating: named("rating", rating), origin, date: day(date) }),
  );
}

/** A document's outlet, rating, date and how it was found. @param {Pick<EvidenceItem, "source" | "date" | "origin">} found */
export function drawProvenance({ source, date, origin }) {
  const about = [
    source?.domain,
    source && ratingOf(source),
    date ? day(date) : t("report.undated"),
    named("origin", origin),
  ];
  const line = about.filter(Boolean).join(" · ");
  if (!source?.ratings?.length) return h("p", { class: "quiet" }, line);
  return h("details", { class: "quiet" }, h("summary", {}, line), ...ratersOf(source).map((said) => h("p", {}, said)));
}

/** Text in which each marker such as [2] leads to its source. @param {string} text @param {number[]} cited */
export function withCitations(text, cited = []) {
  const marks = cited.map((id) => `[${id}]`).filter((mark) => !text.includes(mark));
  return `${withIsolatedQuotes(text)} ${marks.join("")}`
    .split(/\[(\d+)\]/)
    .map((part, at) => (at % 2 ? citation(part) : part));
}

/** @param {string} id */
function citation(id) {
  const reveal = () => {
    const item = document.getElementById(`source-${id}`);
    for (let part = item?.closest("details"); part; part = part.parentElement?.closest("details")) part.open = true;
    item?.focus();
  };
  return button(id, reveal, { class: "citation", "aria-label": t("report.source", { id }) });
}

/** The panel may rest a verdict on other words, or another side, than the evidence stage saw. @param {Check} check */
export function asJudged({ evidence, verdict, citations = [] }) {
  const stance = verdict === "real" ? "supports" : "contradicts";
  return (evidence?.items ?? []).map((item) => {
    const cited = verdict !== "uncertain" && citations.find(({ id }) => id === item.id);
    if (!cited || (item.stance === stance && item.quote === cited.quote)) return item;
    return { ...item, stance, reason: null, quote: cited.quote, place: cited.place ?? null };
  });
}

/** @param {EvidenceItem[]} items */
export function drawEvidence(items) {
  if (items.some(({ reason }) => reason?.code === "answers")) {
    return [h("section", {}, h("h2", {}, t("report.answers")), h("ul", { class: "sources" }, ...items.map(drawItem)))];
  }
  return ["contradicts", "supports", "neutral"].map((stance) => {
    const side = items.filter((item) => item.stance === stance);
    if (!side.length) return null;
    const heading = h("h2", {}, `${named("stance", stance)} (${side.length})`);
    const list = h("ul", { class: `sources ${stance}` }, ...side.map(drawItem));
    return stance === "neutral" ? h("details", {}, h("summary", {}, heading), list) : h("section", {}, heading, list);
  });
}

/** @param {EvidenceItem} item */
function drawItem(item) {
  const title = item.title || item.source?.domain || t("report.source", { id: item.id });
  const source = link(item.url, title);
  const stored = h(
    "details",
    { class: "quiet" },
    h("summary", {}, t("report.stored")),
    drawQuote(item.stored_passage ?? ""),
  );
  source.addEventListener("click", (event) => {
    if (navigator.onLine || !item.stored_passage) return;
    event.preventDefault();
    stored.open = true;
  });
  return h(
    "li",
    { id: `source-${item.id}`, tabindex: "-1" },
    h("p", { class: "title" }, h("span", { class: "citation" }, String(item.id)), " ", source),
    drawQuote(item.quote),
    item.place && h("p", { class: "quiet", dir: "auto" }, item.place),
    item.reason &&
      (isRow(item.quote) || !QUOTING.includes(item.reason.code)) &&
      h("p", {}, withIsolatedQuotes(item.reason.message)),
    item.stored_passage ? stored : drawPassages(item.passages ?? []),
    item.credit ? h("p", { class: "quiet" }, item.credit) : drawProvenance(item),
  );
}

/** @param {string} quote */
export function isRow(quote) {
  return /^\|.*\|$/.test(quote);
}

/** A table's row is shown as its cells. @param {string} quote */
export function drawQuote(quote) {
  const cells = quote.slice(1, -1).split("|");
  return h("blockquote", { dir: "auto" }, isRow(quote) ? cells.map((cell) => cell.trim()).join(" · ") : quote);
}

/** @param {string[]} passages */
function drawPassages(passages) {
  if (!passages.length) return null;
  const quotes = passages.map(drawQuote);
  return h("details", { class: "quiet" }, h("summary", {}, t("report.passages")), ...quotes);
}
