// Which video the reader is watching, and when that has become another.

import { html5 } from "./html5";
import type { VideoSite } from "./site";
import { tiktok } from "./tiktok";
import { youtube } from "./youtube";

const MIN_SIDE = 100;

let watched: { video: HTMLVideoElement; source: string } | undefined;
let changes = 0;

export function videoSite(): VideoSite {
  if (/(^|\.)youtube(-nocookie)?\.com$/.test(location.hostname) || document.querySelector("ytd-app")) return youtube;
  return /(^|\.)tiktok\.com$/.test(location.hostname) ? tiktok : html5;
}

/** The one that fills most of the window. One that plays counts for more. */
export function findVideo(source?: string): HTMLVideoElement | undefined {
  const rank = (video: HTMLVideoElement) => (1 + areaInWindow(video)) * (video.paused ? 1 : 3);
  const videos = [...document.querySelectorAll<HTMLVideoElement>(videoSite().players)]
    .filter((video) => Math.min(video.offsetWidth, video.offsetHeight) >= MIN_SIDE)
    .sort((a, b) => rank(b) - rank(a));
  return videos.find((video) => video.currentSrc === source) ?? videos[0];
}

/** A muted video without controls is a backdrop, or one that started by itself beside an article. */
export function isBeingWatched(video: HTMLVideoElement): boolean {
  return !video.paused && (!video.muted || video.controls) && areaInWindow(video) > 0;
}

export function watch(video: HTMLVideoElement): void {
  watched = { video, source: video.currentSrc };
}

/** After a reload nothing is watched yet, though the check is still there. */
export function watchedVideo(): HTMLVideoElement | undefined {
  const video = watched?.video ?? findVideo();
  if (video && !watched) watch(video);
  return video;
}

/** How often the checked video has given way to another at the same address, as in a feed or a playlist. */
export function videoChanges(): number {
  const site = videoSite();
  if (!watched || site.addressNamesVideo || site.showsAd(watched.video)) return changes;
  const { video } = watched;
  watched.source ||= video.currentSrc;
  const isScrolledPast = () => site === tiktok && findVideo() !== video;
  if (!video.isConnected || video.currentSrc !== watched.source || isScrolledPast()) {
    watched = undefined;
    changes++;
  }
  return changes;
}

function areaInWindow(element: Element): number {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  return Math.max(0, width) * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
}
