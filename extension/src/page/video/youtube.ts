import { textsOf, type VideoSite } from "./site";

const isShort = () => location.pathname.startsWith("/shorts/");

export const youtube: VideoSite = {
  // The previews on the front page have the same class, but another player.
  players: "#movie_player video, #shorts-player video",
  title: () =>
    textsOf(isShort() ? "ytd-reel-video-renderer:has(video) h2" : "ytd-watch-metadata h1")[0] ??
    document.title.replace(/^\(\d+\) | - YouTube$/g, ""),
  comments: "ytd-comment-thread-renderer #content-text",
  shownCaptions: ".ytp-caption-segment",
  transcript: {
    line: "ytd-transcript-segment-renderer, transcript-segment-view-model",
    words: ".segment-text, .ytAttributedStringHost",
  },
  showsAd: (video) => Boolean(video.closest(".ad-showing, .ad-interrupting")),
  isForVideo: () => /^\/(watch|shorts\/|live\/|embed\/)/.test(location.pathname),
  nameInAddress: () => `${location.pathname} ${new URLSearchParams(location.search).get("v")}`,
  isSettled() {
    const shown = document.querySelector("ytd-watch-flexy")?.getAttribute("video-id");
    const wanted = new URLSearchParams(location.search).get("v");
    return !shown || !wanted || shown === wanted;
  },
};
