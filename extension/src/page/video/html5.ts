import { findArticle } from "../article";
import { COMMENTS } from "../comments";
import { textsOf, type VideoSite } from "./site";

// More than a video's description. Some sites declare a video for any article that has one.
const ARTICLE_CHARS = 500;

const meta = (name: string) => document.querySelector<HTMLMetaElement>(`meta[property='${name}']`)?.content ?? "";

export const html5: VideoSite = {
  players: "video",
  title: (video) =>
    textsOf("figcaption", video.closest("figure") ?? video)[0] ||
    video.title ||
    textsOf(`:is(h1, h2, h3):not(:is(${COMMENTS}) *)`, video.closest("article") ?? video)[0] ||
    textsOf("main h1")[0] ||
    textsOf("h1")[0] ||
    document.title,
  // The marks of Video.js, JW Player and Google's ad player.
  showsAd: (video) => Boolean(video.closest(".vjs-ad-playing, .jw-flag-ads, .ima-ad-container, .ad-showing")),
  isForVideo: () => meta("og:type").startsWith("video") && (findArticle()?.text.length ?? 0) < ARTICLE_CHARS,
};
