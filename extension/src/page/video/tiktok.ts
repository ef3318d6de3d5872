import { textsOf, type VideoSite } from "./site";

const DESCRIPTION = "[data-e2e='video-desc'], [data-e2e='browse-video-desc']";
const AD = "[data-e2e='ad-tag'], [data-e2e='sponsored-tag'], [data-e2e='ttam-ads-cta']";

/** A video opened by itself has no card. */
const cardOf = (video: HTMLVideoElement) =>
  video.closest("[data-e2e='recommend-list-item-container']") ?? video.closest("article") ?? document;

export const tiktok: VideoSite = {
  players: "video",
  title: (video) => textsOf(DESCRIPTION, cardOf(video))[0] ?? "",
  comments: "[data-e2e='comment-level-1']",
  showsAd: (video) => Boolean(cardOf(video).querySelector(AD)),
  isForVideo: () => true,
  isFeed: true,
};
