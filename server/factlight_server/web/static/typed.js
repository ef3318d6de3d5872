// Longer than this, a text says more than one thing.
const MAX_CLAIM_CHARS = 450;
const MAX_TITLE_CHARS = 200;

/** What a reader typed or selected, as a claim or an article. @param {string} typed @returns {import("./types.js").CheckRequest} */
export function requestForText(typed) {
  const text = typed.trim();
  if (text.length <= MAX_CLAIM_CHARS) return { kind: "claim", title: text.replace(/\s+/g, " ") };
  const [first = "", ...rest] = text.split("\n");
  const titled = first.length <= MAX_TITLE_CHARS && !first.trim().endsWith(".");
  return titled ? { title: first, text: rest.join("\n") } : { text };
}
