// Marks persuasive wording in the page. Custom highlights change no element, so they cannot break a site's scripts.

import type { Span } from "@web/types.js";
import { findArticle } from "./article";

const CONTEXT_CHARS = 30;

let shown = "[]";

export function highlight(spans: Span[]): void {
  if (JSON.stringify(spans) === shown) return;
  shown = JSON.stringify(spans);
  CSS.highlights.delete("factlight");
  if (!spans.length) return;
  const page = new PageText();
  const article = findArticle();
  const ranges = spans.flatMap(({ quote, field, start }) => {
    // The server counts characters, where a string counts halves of an emoji.
    const source = [...((field === "title" ? article?.title : article?.text) ?? "")];
    const end = start + [...quote].length;
    const before = source.slice(Math.max(0, start - CONTEXT_CHARS), start).join("");
    const after = source.slice(end, end + CONTEXT_CHARS).join("");
    // The same words may also stand in a menu, or be harmless elsewhere, so their neighbours pick the place.
    const found = page.find(before, quote, after) ?? page.find(before, quote, "") ?? page.find("", quote, after);
    return found ?? page.find("", quote, "") ?? [];
  });
  CSS.highlights.set("factlight", new Highlight(...ranges));
}

/** The visible text without its white space, which extraction changes. */
class PageText {
  private text = "";
  private readonly starts: [number, Text][] = [];

  constructor() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      if (!node.data.trim() || !node.parentElement?.checkVisibility()) continue;
      this.starts.push([this.text.length, node]);
      this.text += squeezed(node.data);
    }
  }

  find(before: string, quote: string, after: string): Range | undefined {
    const at = this.text.indexOf(squeezed(before + quote + after));
    if (at < 0) return undefined;
    const first = at + squeezed(before).length;
    const range = new Range();
    range.setStart(...this.place(first));
    const [node, last] = this.place(first + squeezed(quote).length - 1);
    range.setEnd(node, last + 1);
    return range;
  }

  private place(position: number): [Text, number] {
    const [start, node] = this.starts.findLast(([start]) => start <= position) as [number, Text];
    return [node, [...node.data.matchAll(/\S/g)][position - start]?.index ?? 0];
  }
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}
