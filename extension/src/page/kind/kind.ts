// Whether the text that was found is an article. This is decided in the browser, since the point is not to send it.

import { type Article, wordsOf } from "../article";
import { showsFeed } from "../feed/sites";
import { isListing } from "./listing";
import { isAboutReader, isAccountPage, isLong, showsPaymentDetails } from "./personal";

const MIN_HEADLINE_WORDS = 4;
const ARTICLE_TYPE = /(Article|Posting|Report|Review|Recipe)$/;
const HOME = /^\/([a-z]{2}([-_][a-z]{2})?\/?)?((index|home|default)(\.\w+)?)?$/i;

export type Kind = "article" | "unclear" | "front_page" | "private_page";

export function kindOfPage(article: Article, headline: HTMLElement | undefined): Kind {
  const isHome = isHomeAddress();
  const isDeclared = !isHome && declaresArticle();
  // Sites put the same markup on every page, so it never outweighs what the page is made of.
  if (showsPaymentDetails(article.text) || isAccountPage(article, isDeclared)) return "private_page";
  if (isListing(headline)) return isDeclared ? "unclear" : "front_page";
  if (isDeclared && (isLong(article) || !isAboutReader(article))) return "article";
  const hasHeadline = (headline || isLong(article)) && wordsOf(article.title).length >= MIN_HEADLINE_WORDS;
  return hasHeadline && !isHome && !isAboutReader(article) ? "article" : "unclear";
}

/** Why a page's video, with the page's title and address, may not be sent unasked. */
export function kindAroundVideo(): Kind | undefined {
  const shown = { title: document.title, text: document.body.innerText };
  if (showsPaymentDetails(shown.text) || isAccountPage(shown, false)) return "private_page";
  return showsFeed() || isHomeAddress() || isListing(document.querySelector("h1") ?? undefined)
    ? "front_page"
    : undefined;
}

function isHomeAddress(): boolean {
  return HOME.test(location.pathname) && !/=\d/.test(location.search) && !location.hash.includes("/");
}

/** As one published story. `og:type` alone says little, since many sites give every page the same. */
function declaresArticle(): boolean {
  if (document.querySelector("meta[property='article:published_time']")) return true;
  const described = [...document.querySelectorAll("script[type='application/ld+json']")].flatMap(thingsIn);
  const marked = [...document.querySelectorAll("[itemtype]")].map((element) => element.getAttribute("itemtype"));
  const stories = described.filter((thing) => ARTICLE_TYPE.test(String(thing?.["@type"])));
  // A front page may declare each of its teasers.
  const headlines = new Set(stories.map((story) => story?.headline).filter(Boolean));
  return headlines.size ? headlines.size === 1 : marked.filter((type) => ARTICLE_TYPE.test(type ?? "")).length === 1;
}

function thingsIn(script: Element): (Record<string, unknown> | null)[] {
  try {
    return [JSON.parse(script.textContent ?? "")].flat().flatMap((thing) => thing?.["@graph"] ?? thing);
  } catch {
    return [];
  }
}
