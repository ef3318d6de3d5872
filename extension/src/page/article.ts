// The article in the page, and its headline.

import { COMMENTS } from "./comments";
import { copyAsRead } from "./markup";

// The worker puts the library's own file into the page, before this script.
declare const Readability: typeof import("@mozilla/readability").Readability;

const MIN_WORDS = 25;
const MAX_LINKED_SHARE = 0.5;
const MAX_TEXT_CHARS = 500_000;
const MAX_TITLE_CHARS = 2000;
// What readers type stays private; the rest is furniture that Readability tends to keep.
const LEFT_OUT =
  "script:not([type='application/ld+json']), style, link, iframe, nav, noscript, svg, figcaption, textarea, select, " +
  `[contenteditable]:not([contenteditable='false']), :is(${COMMENTS}):not(:has(h1))`;
export const BLOCKS = "p, div, li, br, tr, dd, dt, pre, blockquote, section, h1, h2, h3, h4, h5, h6";

export type Article = { title: string; text: string; made_on?: string };

let last: { pageText: string; article?: Article } | undefined;

/** Extraction is slow, so it is done again only if the page's text has changed. */
export function findArticle(): Article | undefined {
  const pageText = document.title + document.body?.textContent;
  if (last?.pageText !== pageText) last = { pageText, article: extractArticle() };
  return last.article;
}

/** Styles can change what is read, though the text stays the same. */
export function forgetArticle(): void {
  last = undefined;
}

function extractArticle(): Article | undefined {
  const copy = copyAsRead(document, LEFT_OUT);
  const article = new Readability(copy, { serializer: (node) => node as Element }).parse();
  if (!article?.content) return undefined;
  const linked = [...article.content.querySelectorAll("a")].reduce(
    (sum, link) => sum + tidy(link.textContent).length,
    0,
  );
  const text = paragraphsOf(article.content);
  if (wordCount(text) < MIN_WORDS || linked > MAX_LINKED_SHARE * text.length) return undefined;
  const title = tidy(findHeadline(article.title ?? "")?.innerText ?? article.title);
  const made_on = dayOf(article.publishedTime);
  return { title: title.slice(0, MAX_TITLE_CHARS), text: text.slice(0, MAX_TEXT_CHARS), ...(made_on && { made_on }) };
}

/** Only a real day, written as the standard has it. The server would refuse the check for any other. */
function dayOf(published: string | null | undefined): string | undefined {
  const day = published?.match(/^[12]\d{3}-\d\d-\d\d/)?.[0];
  return day && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
}

/** The visible heading most like the title. A page's first h1 is often the site's name. */
export function findHeadline(title: string): HTMLElement | undefined {
  const wanted = new Set(wordsOf(title));
  let [best, bestLikeness] = [undefined as HTMLElement | undefined, 0.4];
  for (const heading of document.querySelectorAll<HTMLElement>("h1, h2, h3, [itemprop='headline']")) {
    const words = new Set(wordsOf(heading.textContent ?? ""));
    const shared = [...words].filter((word) => wanted.has(word)).length;
    const likeness = (2 * shared) / (words.size + wanted.size) + (heading.tagName === "H1" ? 0.15 : 0);
    if (likeness > bestLikeness && heading.offsetWidth > 50 && heading.checkVisibility({ visibilityProperty: true })) {
      [best, bestLikeness] = [heading, likeness];
    }
  }
  return best;
}

function paragraphsOf(content: Element): string {
  const BREAK = "\u2029";
  for (const cell of content.querySelectorAll("td, th")) cell.append(" ");
  for (const block of content.querySelectorAll(BLOCKS)) {
    block.before(BREAK);
    block.after(BREAK);
  }
  return (content.textContent ?? "").split(BREAK).map(tidy).filter(Boolean).join("\n\n");
}

function tidy(text: string | null | undefined): string {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function wordCount(text: string): number {
  return wordsOf(text.slice(0, 5000)).length;
}
