// What a check was of. A badge is shown only while the page still shows that.

export type ArticleIdentity = { title: string; digest: number };

export type VideoIdentity = {
  /** Names one source in one player, until the page is loaded again. */
  id: string;
  title: string;
  /** Its address, or the site's name for it. Empty for any other stream, whose address is new at each load. */
  file: string;
  seconds: number;
  position: number;
};

export type Identity = { address: string; article?: ArticleIdentity; video?: VideoIdentity };

/** An `absent` article or video may come back, as when a site draws it late. */
export type Standing = "same" | "edited" | "absent";

// Lines such as "Updated 5 minutes ago" and "Advertisement" come and go while the story stays the same.
const PROSE = /[.!?。！？…]["'”’»)]?$|.{80}/;

/** Sites add and drop parameters as they please, so only one that takes another value means another page. */
export function isSamePlace(one: string, other: string): boolean {
  const [a, b] = [new URL(one), new URL(other)];
  const differs = ([name, value]: [string, string]) =>
    !name.startsWith("utm_") && b.searchParams.has(name) && !b.searchParams.getAll(name).includes(value);
  return placeOf(a) === placeOf(b) && ![...a.searchParams].some(differs);
}

export function isSameThing(a: Identity, b: Identity): boolean {
  const contentOf = ({ article, video }: Identity) => [article?.title, article?.digest, video?.id, video?.title].join();
  return isSamePlace(a.address, b.address) && contentOf(a) === contentOf(b);
}

/** A fragment is a place in the page, unless a single-page site uses it as a route. */
export function routeOf({ hash }: { hash: string }): string {
  return /^#!?\//.test(hash) ? hash : "";
}

export function identifyArticle({ title, text }: { title: string; text: string }): ArticleIdentity {
  let digest = 0;
  for (const paragraph of text.split("\n\n").filter((line) => PROSE.test(line))) {
    for (let at = 0; at < paragraph.length; at++) digest = Math.imul(digest ^ paragraph.charCodeAt(at), 16777619);
  }
  return { title, digest };
}

export function compareArticles(checked: ArticleIdentity, shown: ArticleIdentity | undefined): Standing {
  if (checked.title === shown?.title) return checked.digest === shown.digest ? "same" : "edited";
  return checked.digest === shown?.digest ? "edited" : "absent";
}

function placeOf(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, "") + routeOf(url);
}
