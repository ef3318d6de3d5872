// Which video the reader is watching.

import { html5 } from "./html5";
import type { VideoSite } from "./site";
import { tiktok } from "./tiktok";
import { youtube } from "./youtube";

const MIN_SIDE = 100;

export function videoSite(): VideoSite {
  if (/(^|\.)youtube(-nocookie)?\.com$/.test(location.hostname) || document.querySelector("ytd-app")) return youtube;
  return /(^|\.)tiktok\.com$/.test(location.hostname) ? tiktok : html5;
}

/** The one that fills most of the window. One that plays counts for more. */
export function findVideo(source?: string): HTMLVideoElement | undefined {
  const rank = (video: HTMLVideoElement) => (1 + areaInWindow(video)) * (video.paused ? 1 : 3);
  const videos = allPlayers()
    .filter((video) => Math.min(video.offsetWidth, video.offsetHeight) >= MIN_SIDE)
    .sort((a, b) => rank(b) - rank(a));
  return videos.find((video) => video.currentSrc === source) ?? videos[0];
}

/** Browsers let only a muted video start by itself, so sound means that the reader chose it. */
export function isBeingWatched(video: HTMLVideoElement): boolean {
  return !video.paused && !video.muted && video.volume > 0 && areaInWindow(video) > 0;
}

export function allPlayers(): HTMLVideoElement[] {
  return [...document.querySelectorAll<HTMLVideoElement>(videoSite().players)];
}

function areaInWindow(element: Element): number {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  return Math.max(0, width) * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
}
