// What was found beside the main claim's evidence: other claims, the image's history, and background facts.

import { h, link } from "./dom.js";
import { drawEvidence, drawProvenance } from "./evidence.js";
import { named, t } from "./strings.js";
import { chip, look, stateOfWeighed } from "./verdict.js";

/** @import { ImageReport, Triple, WeighedClaim } from "./types.js" */

/** @param {WeighedClaim[]} claims */
export function drawOtherClaims(claims) {
  const rows = claims.map(({ claim, evidence }) =>
    h(
      "li",
      {},
      h("p", { dir: "auto" }, claim.text),
      h("p", {}, chip(look(stateOfWeighed(evidence)))),
      evidence.items.length > 0 &&
        h("details", {}, h("summary", {}, t("report.itsEvidence")), ...drawEvidence(evidence.items)),
    ),
  );
  return rows.length ? [h("h2", {}, t("report.otherClaims")), h("ul", { class: "rows" }, ...rows)] : [];
}

/** @param {ImageReport | null | undefined} image */
export function drawImage(image) {
  if (!image) return [];
  const matches = image.matches.map((match) =>
    h("li", {}, h("p", { class: "title" }, link(match.url, match.title || match.url)), drawProvenance(match)),
  );
  return [
    h("h2", {}, t("report.image")),
    h("p", {}, image.summary),
    matches.length > 0 && h("ul", { class: "sources" }, ...matches),
  ];
}

/** @param {Triple[]} triples */
export function drawBackground(triples) {
  const facts = triples.map(({ subject, relation, object, url, origin }) =>
    h(
      "li",
      {},
      link(url, subject),
      `, ${relation}: `,
      h("bdi", {}, object),
      " ",
      h("span", { class: "quiet" }, named("origin", origin)),
    ),
  );
  const heading = h("summary", {}, h("h2", {}, t("report.background")));
  const note = h("p", { class: "quiet" }, t("report.backgroundNote"));
  return facts.length ? [h("details", {}, heading, note, h("ul", {}, ...facts))] : [];
}
