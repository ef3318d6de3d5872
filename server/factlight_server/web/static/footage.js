// The footage's finding, and its trace as a strip of frames.

import { h } from "./dom.js";
import { clock, named, t } from "./strings.js";

/** @import { Footage, TraceFrame } from "./types.js" */

/** @param {Footage | null | undefined} footage @param {(seconds: number) => unknown} seek */
export function drawFootage(footage, seek) {
  if (!footage) return [];
  const { trace, abstention, finding, verdict = "uncertain", screen_text, transcript } = footage;
  const heaviest = Math.max(...trace.map(({ weight }) => weight));
  return [
    h("h2", {}, t("report.footage")),
    h("p", {}, abstention?.message ?? named("footage", verdict === "uncertain" ? finding : verdict)),
    h("ol", { class: "trace" }, ...trace.map((frame) => h("li", {}, ...drawFrame(frame, heaviest, seek)))),
    h("p", { class: "quiet" }, t("report.traceNote")),
    screen_text && drawWords(t("report.screenText"), screen_text),
    transcript && drawWords(t("report.transcript"), transcript),
  ];
}

/** @param {TraceFrame} frame @param {number} heaviest @param {(seconds: number) => unknown} seek */
function drawFrame({ seconds, weight, thumbnail, words }, heaviest, seek) {
  const percent = Math.round(100 * weight);
  const picture = thumbnail.startsWith("data:image/") && h("img", { src: thumbnail, alt: "" });
  let frame = /** @type {HTMLElement} */ (h("div", {}, picture));
  if (typeof seconds === "number") {
    const time = clock(seconds);
    frame = h("button", { type: "button", "aria-label": t("report.seek", { time }) }, picture, h("span", {}, time));
    frame.addEventListener("click", () => seek(seconds));
  }
  const label = t("report.weight", { percent });
  return [
    frame,
    h("meter", { value: String(weight), max: String(heaviest), "aria-label": label, title: label }),
    h("p", { dir: "auto" }, ...words.map(({ word, source }) => h("mark", { title: named("wordOf", source) }, word))),
  ];
}

/** @param {string} heading @param {string} words */
function drawWords(heading, words) {
  return h("details", { class: "quiet" }, h("summary", {}, heading), h("p", { dir: "auto" }, words));
}
