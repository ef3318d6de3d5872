// How each site marks up a post. They are told apart by that, since Mastodon alone has thousands of hosts.

export type Site = {
  post: string;
  words: string;
  address?: string;
  quote?: string;
  /** Matches a post, or something around or in it, that is not for everyone's eyes. */
  closed?: string;
};

const QUOTE = "div[role='link']";
const FACEBOOK_WORDS =
  "[data-ad-preview='message'], [data-ad-comet-preview='message'], [data-ad-rendering-role='story_message']";

export const FEED_SITES: Site[] = [
  {
    post: "article[data-testid='tweet']",
    words: "[data-testid='tweetText']",
    address: "a:has(> time)",
    quote: QUOTE,
    closed: "[data-testid='DMDrawer'], [data-testid='DmActivityContainer'], [data-testid='icon-lock']",
  },
  {
    post: "[data-testid^='feedItem-by-'], [data-testid^='postThreadItem-by-']",
    words: "[data-word-wrap], [data-testid='postText']",
    address: "a[href*='/post/']",
    quote: QUOTE,
  },
  {
    post: ":is(.status, .detailed-status):has(.status__content, .status__content__text)",
    words: ".status__content__text",
    address: "a:has(time)",
    closed: ["status", "status__wrapper", "detailed-status"]
      .flatMap((part) => [`.${part}-direct`, `.${part}-private`])
      .concat(".conversation", ".icon-lock")
      .join(", "),
  },
  {
    post: "shreddit-post",
    words: "[slot='title'], [slot='text-body']",
    address: "a[slot='full-post-link']",
    closed: "[subreddit-type='private'], body:has(reddit-page-data[data*='\"private\"'])",
  },
  {
    post: ".thing > .entry",
    words: "a.title, .usertext-body",
    address: "a.bylink",
    closed: ".message, [data-subreddit-type='private']",
  },
  {
    post: `:is([role='article'], [aria-posinset]):has(${FACEBOOK_WORDS})`,
    words: FACEBOOK_WORDS,
    address: "a[href*='/posts/']",
    // A post does not say whether its group is public, so no group's is read.
    closed: "a[href*='/groups/'], [role='grid'], [data-pagelet^='MW']",
  },
  {
    post: "ytd-rich-item-renderer, ytd-video-renderer, ytd-compact-video-renderer, yt-lockup-view-model",
    words: "#video-title, h3",
    address: "a[href*='/watch'], a[href*='/shorts/']",
  },
];

/** These are read only at a right-click. */
export const OTHER_SITES: Site[] = [
  { post: "shreddit-comment", words: "[slot='comment']" },
  { post: "article, [role='article']:not(shreddit-comment *), .comment, .post", words: "h1, h2, h3, p" },
];

const RESULT_LINKS = "a[href]:has(h2, h3), :is(h2, h3) a[href]";
const FEED_POSTS = FEED_SITES.map(({ post }) => post).join(", ");
const CLOSED_PAGES = /^\/(i\/chat|messages?|chat|conversations|groups|inbox|deck\/conversations)(\/|$)/;
const SOCIAL_HOSTS = /(^|\.)(x\.com|twitter\.com|bsky\.app|reddit\.com|facebook\.com|messenger\.com)$/;

function isSearch(): boolean {
  const query = new URLSearchParams(location.search);
  return query.has("q") || query.has("query") || /\/search\/?$/.test(location.pathname);
}

/** Selects the posts of this page, and its search results. */
export function feedItems(): string {
  return isSearch() ? `${FEED_POSTS}, :is(${RESULT_LINKS}):not(:is(${FEED_POSTS}) *)` : FEED_POSTS;
}

/** Such a page is other people's posts, and is never sent as an article unasked. */
export function showsFeed(): boolean {
  return SOCIAL_HOSTS.test(location.hostname) || document.querySelector(FEED_POSTS) !== null;
}

export function isClosed(post: Element, site: Site | undefined): boolean {
  if (CLOSED_PAGES.test(location.pathname) || location.hostname.startsWith("chat.")) return true;
  return Boolean(site?.closed && (post.closest(site.closed) || post.querySelector(site.closed)));
}
