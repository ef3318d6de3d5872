// A post or a search result, as it is looked up.

import type { Post } from "@web/types.js";
import { largestImage, smallCopy } from "../images";
import { partsOf } from "../posts";
import { outletOf } from "./links";
import { FEED_SITES, isClosed } from "./sites";

const MAX_CHARS = 600;
const MAX_LINKS = 10;

export type Item = {
  /** Differs whenever the element shows another post. */
  key: string;
  /** The mark goes after this. */
  last: Element;
  post: () => Promise<Post>;
};

/** Nothing for a message or a closed post, whose words are not even looked at. */
export function itemOf(element: HTMLElement): Item | undefined {
  const site = FEED_SITES.find(({ post }) => element.matches(post));
  if (isClosed(element, site)) return undefined;
  const { words, images, url, links } = site
    ? partsOf(element, site)
    : { words: [], images: [], url: undefined, links: [element as HTMLAnchorElement] };
  const outlets = [...new Set(links.flatMap((link) => outletOf(link) ?? []))].slice(0, MAX_LINKS);
  const image = largestImage(images);
  const written = words.map((part) => part.textContent?.trim()).join("");
  if (!written && !image && !outlets.length) return undefined;
  const last = words.at(-1) ?? image ?? links.at(-1) ?? element;
  return {
    key: JSON.stringify([written, url, image?.currentSrc, outlets]),
    last: last.closest("a") && element.contains(last.closest("a")) ? (last.closest("a") ?? last) : last,
    post: async () => ({
      text: words
        .map((part) => part.innerText.trim())
        .join("\n\n")
        .slice(0, MAX_CHARS),
      url,
      links: outlets,
      image: image && (await smallCopy(image)),
    }),
  };
}
