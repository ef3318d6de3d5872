// The single post under the pointer.

import { browser } from "wxt/browser";
import { FEED_SITES, OTHER_SITES, type Site } from "./feed/sites";

const SITES = [...FEED_SITES, ...OTHER_SITES];
const ANY_POST = SITES.map((site) => site.post).join(", ");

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
  const site = SITES.find(({ post }) => element?.matches(post));
  if (!element || !site) return undefined;
  const { words, images, url } = partsOf(element, site);
  return { text: words.map((part) => part.innerText.trim()).join("\n\n"), images, url };
}

export function partsOf(element: HTMLElement, site: Site) {
  // A reply or a quoted post within it is someone else's. YouTube's cards have neither, and wrap each other.
  const nested = [site.post, site.quote ?? []].flat().join(", ");
  const isOwn = (part: HTMLElement) =>
    [element, part.closest("yt-lockup-view-model") ?? element].includes(part.closest(nested) as HTMLElement);
  const own = <Part extends HTMLElement>(selector: string) =>
    [...element.querySelectorAll<Part>(selector)].filter((part) => isOwn(part) && !part.isContentEditable);
  const words = own(site.words).filter((part, _, all) => !all.some((other) => other !== part && other.contains(part)));
  return {
    // Where posts are quoted, each has one block of text.
    words: words.slice(0, site.quote ? 1 : undefined),
    images: own<HTMLImageElement>("img"),
    links: own<HTMLAnchorElement>("a[href]"),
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
