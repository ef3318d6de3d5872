// The single post under the pointer.

import { browser } from "wxt/browser";

type Site = { post: string; words: string; address?: string; quote?: string };

const QUOTE = "div[role='link']";

// Told apart by their markup, since Mastodon alone has thousands of hosts.
const SITES: Record<string, Site> = {
  x: {
    post: "article[data-testid='tweet']",
    words: "[data-testid='tweetText']",
    address: "a:has(> time)",
    quote: QUOTE,
  },
  redditComment: { post: "shreddit-comment", words: "[slot='comment']" },
  reddit: { post: "shreddit-post", words: "[slot='title'], [slot='text-body']", address: "a[slot='full-post-link']" },
  oldReddit: { post: ".thing > .entry", words: "a.title, .usertext-body", address: "a.bylink" },
  bluesky: {
    post: "[data-testid^='feedItem-by-'], [data-testid^='postThreadItem-by-']",
    words: "[data-word-wrap]",
    quote: QUOTE,
  },
  mastodon: { post: ".status, .detailed-status", words: ".status__content__text", address: "a:has(time)" },
  other: {
    post: "article, [role='article']:not(shreddit-comment *), .comment, .post",
    words: "h1, h2, h3, p, [data-ad-preview='message']",
  },
};
const ANY_POST = Object.values(SITES)
  .map((site) => site.post)
  .join(", ");

let rightClicked: EventTarget | undefined;

export function watchRightClicks(): void {
  addEventListener(
    "contextmenu",
    (event) => {
      if (event.isTrusted) rightClicked = event.target ?? undefined;
    },
    true,
  );
}

type Post = { text: string; images: HTMLImageElement[]; url?: string };

export function findPost(elementId?: number): Post | undefined {
  const element = pointedAt(elementId)
    .map((node) => (node instanceof Element ? node : node instanceof Node ? node.parentElement : null))
    .map((start) => start?.closest<HTMLElement>(ANY_POST))
    .find((post) => post && isOnScreen(post));
  const site = Object.values(SITES).find(({ post }) => element?.matches(post));
  if (!element || !site) return undefined;
  // A reply or a quoted post within it is someone else's.
  const nested = [site.post, site.quote ?? []].flat().join(", ");
  const own = <Part extends HTMLElement>(selector: string) =>
    [...element.querySelectorAll<Part>(selector)].filter(
      (part) => part.closest(nested) === element && !part.isContentEditable,
    );
  // Where posts are quoted, each has one block of text.
  const parts = own(site.words).slice(0, site.quote ? 1 : undefined);
  return {
    text: parts.map((part) => part.innerText.trim()).join("\n\n"),
    images: own<HTMLImageElement>("img"),
    url: site.address && own<HTMLAnchorElement>(site.address)[0]?.href,
  };
}

/**
 * Firefox names the element. In Chrome this script arrives only after the first right-click, so it goes by what that
 * click left behind: the caret, the focus, or the pointer's place.
 */
function pointedAt(elementId?: number): unknown[] {
  const { menus } = browser as { menus?: { getTargetElement(id: number): Element | null } };
  const known = (elementId !== undefined && menus?.getTargetElement(elementId)) || rightClicked;
  if (known) return [known];
  return [document.activeElement, getSelection()?.anchorNode, [...document.querySelectorAll(":hover")].at(-1)];
}

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
