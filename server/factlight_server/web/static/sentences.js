// The checked text, with each sentence marked by what was found of it.

import { fill, h, link, slot } from "./dom.js";
import { drawQuote } from "./evidence.js";
import { t, withIsolatedQuotes } from "./strings.js";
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
export function markOf({ verdict, reason }) {
  if (!verdict) return reason.code === "waiting" ? "waiting" : "unchecked";
  return BY_VERDICT[verdict];
}

/** @param {Mark} mark @param {string} label */
function chipOf(mark, label) {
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
 */
export function mountSentences(root) {
  const tally = h("p", { class: "actions tally" });
  const showTally = slot(tally, drawTally);
  /** @type {ReturnType<typeof mountSentence>[]} */
  let mounted = [];
  const showText = slot(root, (/** @type {Pick<Sentence, "text" | "paragraph">[]} */ sentences) => {
    mounted = sentences.map(({ text }) => mountSentence(text));
    /** @type {Map<number | undefined, HTMLElement>} */
    const paragraphs = new Map();
    sentences.forEach(({ paragraph }, at) => {
      if (!paragraphs.has(paragraph)) paragraphs.set(paragraph, h("div", { class: "paragraph", dir: "auto" }));
      paragraphs.get(paragraph)?.append(...(mounted[at]?.nodes ?? []));
    });
    const help = h("p", { class: "quiet help" }, t("sentences.help"));
    return sentences.length ? [h("h2", {}, t("sentences.heading")), tally, help, ...paragraphs.values()] : [];
  });
  return (/** @type {Sentence[]} */ sentences, /** @type {Sentence["verdict"]} */ ofHeadline) => {
    showText(sentences.map(({ text, paragraph }) => ({ text, paragraph })));
    // The headline counts where it is shown with a verdict, as in the justification.
    showTally([...sentences.map(markOf), ...(ofHeadline ? [BY_VERDICT[ofHeadline]] : [])]);
    for (const [at, sentence] of sentences.entries()) mounted[at]?.show(sentence);
  };
}

/** @param {Mark[]} marks */
function drawTally(marks) {
  return /** @type {Mark[]} */ (Object.keys(MARKS)).map((mark) => {
    const count = marks.filter((one) => one === mark).length;
    return count > 0 && chipOf(mark, `${t(`mark.${mark}`)}: ${count}`);
  });
}

/** @param {string} text */
function mountSentence(text) {
  const sign = h("span", { class: "sign", role: "img" });
  // A button element could not run on over several lines.
  const words = h("span", { role: "button", tabindex: "0", "aria-expanded": "false" }, sign, text);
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
    fill(sign, MARKS[mark][0]);
    return drawFinding(sentence);
  });
  return { nodes: [words, finding, " "], show };
}
