// Readability assigns to innerHTML, which Mozilla's add-on linter flags. Copying nodes does the same with no parsing.

const REWRITES = [
  ["var pageCacheHtml = page.innerHTML;", "var pageCache = page.cloneNode(true);"],
  ["page.innerHTML = pageCacheHtml;", "page.replaceChildren(...pageCache.cloneNode(true).childNodes);"],
  ["tmp.innerHTML = noscript.innerHTML;", "tmp.append(...noscript.cloneNode(true).childNodes);"],
] as const;

export function withoutInnerHtml() {
  return {
    name: "readability-without-inner-html",
    enforce: "pre" as const,
    transform(source: string, file: string) {
      if (!file.endsWith("/@mozilla/readability/Readability.js") || file.startsWith("\0")) return null;
      return REWRITES.reduce((code, [before, after]) => {
        if (!code.includes(before)) throw new Error(`Readability no longer has the line: ${before}`);
        return code.replace(before, after);
      }, source);
    },
  };
}
