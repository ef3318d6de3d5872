// Marks checked sentences in the page, with custom highlights. A click on one opens what was found of it.

import type { MarkedSentence, Slot } from "../messages";
import { closeFinding, openFinding, placeFinding } from "./finding-frame";
import { PageText } from "./page-text";

const MARKS = ["supported", "unsupported", "contradicted"];
const CONTEXT_CHARS = 30;
const CONTROLS = "a[href], button, input, select, textarea, label, summary";

let shown: MarkedSentence[] = [];
let owner: Slot = "article";
let ranges: (Range | undefined)[] = [];

export function markSentences(sentences: MarkedSentence[], slot: Slot): void {
  owner = slot;
  // A range collapses when the site redraws its words.
  const wasRedrawn = ranges.some((range) => range?.collapsed);
  const isSameText = sentences.length === shown.length && sentences.every(({ text }, at) => text === shown[at]?.text);
  placeFinding();
  if (isSameText && !wasRedrawn && sentences.every(({ mark }, at) => mark === shown[at]?.mark)) return;
  if (!isSameText || wasRedrawn) {
    closeFinding();
    ranges = sentences.length ? locate(sentences) : [];
  }
  shown = sentences;
  for (const mark of MARKS) {
    const marked = ranges.flatMap((range, at) => (range && shown[at]?.mark === mark ? range : []));
    if (!marked.length) CSS.highlights.delete(`factlight-${mark}`);
    else CSS.highlights.set(`factlight-${mark}`, new Highlight(...marked));
  }
}

export function watchSentenceClicks(): void {
  addEventListener("click", (event) => event.isTrusted && clicked(event), true);
  addEventListener("scroll", placeFinding, { capture: true, passive: true });
}

function locate(sentences: MarkedSentence[]): (Range | undefined)[] {
  const page = new PageText();
  return sentences.map(({ text }, at) => {
    const [before = "", after = ""] = [sentences[at - 1]?.text, sentences[at + 1]?.text];
    return page.find(before.slice(-CONTEXT_CHARS), text, after.slice(0, CONTEXT_CHARS));
  });
}

function clicked({ target, clientX, clientY }: MouseEvent): void {
  closeFinding();
  // The page's own links, and selecting its words, work as before.
  if (!(target instanceof Element) || target.closest(CONTROLS) || getSelection()?.isCollapsed === false) return;
  const at = ranges.findIndex(
    (range, at) =>
      MARKS.includes(shown[at]?.mark ?? "") && range?.intersectsNode(target) && covers(range, clientX, clientY),
  );
  if (ranges[at]) openFinding(owner, at, ranges[at]);
}

/** With the gaps between its lines. */
function covers(range: Range, x: number, y: number): boolean {
  return [...range.getClientRects()].some(({ left, right, top, bottom, height }) => {
    return x >= left && x <= right && y >= top - height / 4 && y <= bottom + height / 4;
  });
}
