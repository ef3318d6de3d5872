// Finds checked words in the page again.

import { asRead } from "./markup";

/** The visible text without its white space, which extraction changes. */
export class PageText {
  private text = "";
  private readonly starts: [number, Text][] = [];

  constructor() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      if (!node.data.trim() || !node.parentElement?.checkVisibility()) continue;
      this.starts.push([this.text.length, node]);
      this.text += squeezed(asRead(node));
    }
  }

  /** The same words may also stand in a menu, or be harmless elsewhere, so their neighbours pick the place. */
  find(before: string, quote: string, after: string): Range | undefined {
    const found = this.exactly(before, quote, after) ?? this.exactly(before, quote, "");
    return found ?? this.exactly("", quote, after) ?? this.exactly("", quote, "");
  }

  private exactly(before: string, quote: string, after: string): Range | undefined {
    const at = this.text.indexOf(squeezed(before + quote + after));
    if (at < 0 || !quote.trim()) return undefined;
    const first = at + squeezed(before).length;
    const range = new Range();
    range.setStart(...this.place(first));
    const [node, last] = this.place(first + squeezed(quote).length - 1);
    range.setEnd(node, last + 1);
    return range;
  }

  private place(position: number): [Text, number] {
    const [start, node] = this.starts.findLast(([start]) => start <= position) as [number, Text];
    return [node, [...node.data.matchAll(/\S/g)][position - start]?.index ?? node.length - 1];
  }
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}
