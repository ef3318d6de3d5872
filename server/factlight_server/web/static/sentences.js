// The checked text, with each sentence marked by what was found of it.

import { button, fill, h, link, slot } from "./dom.js";
import { drawQuote } from "./evidence.js";
import { clock, t, withIsolatedQuotes } from "./strings.js";
import { chip } from "./verdict.js";

/** @import { Sentence } from "./types.js" */

const MARKS = /** @type {const} */ ({
  contradicted: ["✕", "bad"],
  unsupported: ["?", "caution"],
  supported: ["✓", "good"],
  unchecked: ["–", "plain"],
  waiting: ["…", "plain"],
});
const BY_VERDICT = /** @type {const} */ ({ real: "supported", fake: "contradicted", uncertain: "unsupported" });

/** @typedef {keyof typeof MARKS} Mark */

/** @param {Sentence} sentence @returns {Mark} */
function markOf({ verdict, reason }) {
  if (!verdict) return reason.code === "waiting" ? "waiting" : "unchecked";
  return BY_VERDICT[verdict];
}

/** All that a page's own script is told of a sentence. @param {Sentence} sentence */
export function marked(sentence) {
  return { text: sentence.text, mark: markOf(sentence), seconds: sentence.seconds ?? null };
}

/** @param {Mark} mark @param {string} label */
export function chipOf(mark, label) {
  const [sign, tone] = MARKS[mark];
  return chip({ sign, tone, label });
}

/** Why a sentence has its mark, and the sources' own words. @param {Sentence} sentence */
export function drawFinding(sentence) {
  const { text, claim, reason, confidence = 0, citations = [] } = sentence;
  const mark = markOf(sentence);
  const onlyQuotes = mark === "supported" && citations.some(({ quote }) => reason.message.includes(quote));
  return [
    h("p", {}, chipOf(mark, t(`mark.${mark}`))),
    !onlyQuotes && h("p", {}, withIsolatedQuotes(reason.message)),
    ...citations.flatMap(({ id, url, title, quote, place, credit }) => [
      drawQuote(quote),
      h(
        "p",
        { class: "quiet", dir: "auto" },
        link(url, title || url || t("report.source", { id })),
        place && `, ${place}`,
        credit && ` (${credit})`,
      ),
    ]),
    confidence > 0 && h("p", { class: "quiet" }, t("report.confidence", { confidence })),
    claim && claim !== text && h("p", { class: "quiet" }, t("sentences.checkedAs", { claim })),
  ];
}

/**
 * Returns the function that shows each state of the sentences. Only those that changed are redrawn, so a reader keeps
 * the focus and what they have opened while results come in.
 * @param {HTMLElement} root
 * @param {HTMLElement} timeline
 * @param {(seconds: number) => unknown} seek
 */
export function mountSentences(root, timeline, seek) {
  const [tally, text] = [h("p", { class: "actions tally" }), h("div")];
  const help = h("p", { class: "quiet help" }, t("sentences.help"));
  const showTally = slot(tally, drawTally);
  /** @type {(ReturnType<typeof mountSentence> & { key: string, paragraph: HTMLElement })[]} */
  const mounted = [];

  /** A recording's sentences come a few at a time. Those that stay are left in place. @param {Sentence[]} sentences */
  function layOut(sentences) {
    const keys = sentences.map(({ text, paragraph }) => `${paragraph} ${text}`);
    const changed = mounted.findIndex(({ key }, at) => key !== keys[at]);
    for (const { nodes, paragraph } of changed < 0 ? [] : mounted.splice(changed)) {
      for (const node of nodes) node.remove();
      if (!paragraph.hasChildNodes()) paragraph.remove();
    }
    for (let at = mounted.length, next = sentences[at]; next; next = sentences[++at]) {
      const same = sentences[at - 1]?.paragraph === next.paragraph && mounted[at - 1]?.paragraph;
      const paragraph = same || text.appendChild(h("div", { class: "paragraph", dir: "auto" }));
      const one = mountSentence(next, seek);
      paragraph.append(...one.nodes);
      mounted.push({ ...one, key: keys[at] ?? "", paragraph });
    }
  }

  return {
    /** @param {Sentence[]} sentences @param {Sentence["verdict"]} ofHeadline */
    show(sentences, ofHeadline) {
      if (!sentences.length) fill(root);
      else if (!root.hasChildNodes()) fill(root, h("h2", {}, t("sentences.heading")), tally, timeline, help, text);
      timeline.hidden = !sentences.some(({ seconds }) => typeof seconds === "number");
      layOut(sentences);
      // The headline counts where it is shown with a verdict, as in the justification.
      showTally([...sentences.map(markOf), ...(ofHeadline ? [BY_VERDICT[ofHeadline]] : [])]);
      for (const [at, sentence] of sentences.entries()) mounted[at]?.show(sentence);
    },
    /** @param {number} number */
    open: (number) => mounted[number]?.open(),
  };
}

/** @param {Mark[]} marks */
function drawTally(marks) {
  return /** @type {Mark[]} */ (Object.keys(MARKS)).map((mark) => {
    const count = marks.filter((one) => one === mark).length;
    return count > 0 && chipOf(mark, `${t(`mark.${mark}`)}: ${count}`);
  });
}

/** @param {Sentence} sentence @param {(seconds: number) => unknown} seek */
function mountSentence({ text, seconds, field }, seek) {
  const time = typeof seconds === "number" && clock(seconds);
  const moment = time && button(time, () => seek(seconds), { class: "time", "aria-label": t("report.seek", { time }) });
  const sign = h("span", { class: "sign", role: "img" });
  // A button element could not run on over several lines.
  const words = h(
    "span",
    { role: "button", tabindex: "0", "aria-expanded": "false" },
    sign,
    field === "screen" ? t("timeline.onScreen", { text }) : text,
  );
  const finding = h("div", { class: "finding" });
  const toggle = () => words.setAttribute("aria-expanded", String(words.getAttribute("aria-expanded") === "false"));
  // Dragging over the words selects them.
  words.addEventListener("click", () => getSelection()?.isCollapsed !== false && toggle());
  words.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    toggle();
  });
  const show = slot(finding, (/** @type {Sentence} */ sentence) => {
    const mark = markOf(sentence);
    words.className = `sentence ${mark}`;
    sign.setAttribute("aria-label", `${t(`mark.${mark}`)}:`);
    if (moment) moment.hidden = mark === "unchecked";
    fill(sign, MARKS[mark][0]);
    return drawFinding(sentence);
  });
  const open = () => {
    words.setAttribute("aria-expanded", "true");
    words.focus();
  };
  return { nodes: [moment || [], words, finding, new Text(" ")].flat(), show, open };
}
