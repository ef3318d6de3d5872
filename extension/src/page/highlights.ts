// Marks persuasive wording in the page. Custom highlights change no element, so they cannot break a site's scripts.

import type { Span } from "@web/types.js";
import { findArticle } from "./article";
import { PageText } from "./page-text";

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
    return page.find(before, quote, after) ?? [];
  });
  // It lies over the marks of whole sentences.
  CSS.highlights.set("factlight", Object.assign(new Highlight(...ranges), { priority: 1 }));
}
