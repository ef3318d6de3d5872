// A recording's claims as marks along a bar, and the verdict of the one that is playing.

import { button, h, slot } from "./dom.js";
import { chipOf } from "./sentences.js";
import { clock, t } from "./strings.js";

/** @import { Mark } from "./sentences.js" */
/** @typedef {{ text: string, mark: Mark, seconds: number | null }} Timed */

const SHOWN_SECONDS = 8;
const BY_URGENCY = ["contradicted", "unsupported", "supported"];

/**
 * @param {(seconds: number) => unknown} seek
 * @param {(number: number, anchor: HTMLElement) => unknown} explain Shows what was found of that sentence.
 */
export function mountTimeline(seek, explain) {
  const [bar, now] = [h("div", { class: "bar" }), h("div", { class: "now", role: "status" })];
  /** @type {(Timed & { seconds: number, number: number })[]} */
  let claims = [];
  const showMarks = slot(bar, (/** @type {[typeof claims, number]} */ [all, length]) =>
    all.map(({ text, mark, seconds }) => {
      const label = `${clock(seconds)} ${t(`mark.${mark}`)}: ${text}`;
      const tick = button("", () => seek(seconds), { class: `tick ${mark}`, "aria-label": label, title: label });
      tick.style.left = `${Math.min(100, (100 * seconds) / length)}%`;
      return tick;
    }),
  );
  const showNow = slot(now, (/** @type {typeof claims} */ playing) =>
    playing.map(({ text, mark, number }) => {
      const words = button("", () => explain(number, words));
      words.append(chipOf(mark, `${t(`mark.${mark}`)}: ${text}`));
      return words;
    }),
  );
  return {
    element: h("div", { class: "timeline", role: "group", "aria-label": t("timeline.label") }, now, bar),
    /** Without a length, the bar ends after the last sentence. @param {Timed[]} sentences @param {number} [length] */
    show(sentences, length = Number.NaN) {
      claims = sentences.flatMap(({ text, mark, seconds }, number) =>
        seconds !== null && BY_URGENCY.includes(mark) ? { text, mark, seconds, number } : [],
      );
      const last = Math.max(0, ...sentences.map(({ seconds }) => seconds ?? 0));
      showMarks([claims, Number.isFinite(length) ? length : last + SHOWN_SECONDS]);
    },
    /** A contradiction stays up though the next claim has begun. @param {number} position */
    playing(position) {
      const recent = claims.filter(({ seconds }) => position >= seconds - 0.1 && position < seconds + SHOWN_SECONDS);
      const wrong = recent.findLast(({ mark }) => mark === "contradicted");
      showNow(recent.filter((one) => one === wrong || one === recent.at(-1)));
    },
  };
}
