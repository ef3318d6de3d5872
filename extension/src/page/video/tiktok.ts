import { textsOf, type VideoSite } from "./site";

const DESCRIPTION = "[data-e2e='video-desc'], [data-e2e='browse-video-desc']";

const cardOf = (video: HTMLVideoElement) => video.closest("[data-e2e='recommend-list-item-container']");

export const tiktok: VideoSite = {
  players: "video",
  title: (video) => textsOf(DESCRIPTION, cardOf(video) ?? document)[0] ?? "",
  comments: "[data-e2e='comment-level-1']",
  showsAd: (video) => Boolean(cardOf(video)?.querySelector("[data-e2e='ad-tag']")),
  isForVideo: () => true,
};
