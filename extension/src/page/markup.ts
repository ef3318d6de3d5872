// Words as a reader takes them: 1921<sup>3</sup> is not 19213. The server does the like in sources/pages/markup.py.

const [PLAIN, RAISED] = ["0123456789+-−–n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ"];
const NOTE_MARK = /^(?:[[(]?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[*†‡§]+)[\])]?,?|,|\[[^\]]{1,30}\])$/;
const POWER = /^(?:[-−–+]?\d{1,3}|n)$/;
const BASE = /(?<![\d,.$£€])(?:2|10)$/;
const UNIT = /(?:\b|\d)(?:[kcdmµμn]?m|ft|yd|mi|mc|met(?:er|re)s?)$/;
const PRICE = /[$£€][\d,]+$/;

/** Nothing, for what is struck out, hidden within a paragraph, or a footnote's mark. */
export function asRead({ data, parentElement: parent }: Text): string {
  if (!parent || !data.trim()) return data;
  const { display, textDecorationLine, verticalAlign } = getComputedStyle(parent);
  if (parent.closest("del, s, strike, rt, rp") || textDecorationLine.includes("line-through")) return "";
  if (display !== "contents" && !parent.checkVisibility() && parent.closest("p")?.checkVisibility()) return "";
  const raised = parent.closest("sup") ?? (verticalAlign === "super" ? parent : null);
  const inPageLink = parent.closest("a[href*='#']");
  const marker = raised ?? inPageLink;
  if (!marker) return data;
  const words = marker.textContent?.trim() ?? "";
  if (inPageLink) return NOTE_MARK.test(words) && (raised || words.startsWith("[")) ? "" : data;
  const [before, after] = [marker.previousSibling?.textContent ?? "", marker.nextSibling?.textContent ?? ""];
  if (/^\d+$/.test(words) && /^[/⁄]/.test(after)) return ` ${data}`;
  if (/^\d\d$/.test(words) && PRICE.test(before)) return `.${data}`;
  const isPower = POWER.test(words) && (BASE.test(before) || (UNIT.test(before) && /^\D?[1-4]$/.test(words)));
  if (isPower) return data.replace(/\S/g, (sign) => RAISED[PLAIN.indexOf(sign)] ?? sign);
  return NOTE_MARK.test(words) ? "" : data;
}

/** A copy of the page with its words as they are read. Only the original has styles to go by. */
export function copyAsRead(original: Document, leftOut: string): Document {
  const copy = original.cloneNode(true) as Document;
  for (const element of copy.querySelectorAll(leftOut)) element.remove();
  const skipped = new Set<Node>(original.querySelectorAll(leftOut));
  const from = document.createTreeWalker(original, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (node.nodeType === Node.TEXT_NODE) return NodeFilter.FILTER_ACCEPT;
    return skipped.has(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const to = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  while (from.nextNode() && to.nextNode()) {
    const [source, words] = [from.currentNode as Text, asRead(from.currentNode as Text)];
    if (words !== source.data) (to.currentNode as Text).data = words;
  }
  return copy;
}
