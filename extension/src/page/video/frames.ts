// Frames of a video. The reader's player is only ever looked at: never paused, and never moved.

import { jpegOf } from "../../jpeg";
import type { Moment } from "../../messages";
import { FRAME_SIDE, type Frame, sampleLive } from "../../sampling";
import { visiblePart } from "../images";
import { videoSite } from "./player";

const SPREAD_FRAMES = 16;
const COPY_MS = 6000;

/** False if the video is another site's, whose pictures the page may not export. */
export function isDrawable(video: HTMLVideoElement): Promise<boolean> {
  return pictureOf(video).then(
    () => true,
    () => false,
  );
}

export async function framesOf(video: HTMLVideoElement, onFrame: () => void): Promise<Frame[]> {
  const spread = await fromCopy(video).catch(() => []);
  if (spread.length) return spread;
  return sampleLive(
    async () => momentOf(video),
    () => {
      onFrame();
      return pictureOf(video);
    },
  );
}

export function momentOf(video: HTMLVideoElement): Moment | undefined {
  if (videoSite().showsAd(video) || video.readyState < video.HAVE_CURRENT_DATA) return undefined;
  return { seconds: video.currentTime, playing: !video.paused, crop: visiblePart(video, playerAround(video)) };
}

/** A video that is a plain file can be opened a second time, unseen, and read from end to end. */
async function fromCopy(video: HTMLVideoElement): Promise<Frame[]> {
  if (!video.currentSrc.startsWith("http") || !Number.isFinite(video.duration)) return [];
  const copy = Object.assign(document.createElement("video"), { muted: true, crossOrigin: video.crossOrigin });
  const signal = AbortSignal.timeout(COPY_MS);
  const frames: Frame[] = [];
  try {
    copy.src = video.currentSrc;
    await happens(copy, "loadedmetadata", signal);
    for (let at = 0; at < SPREAD_FRAMES; at++) {
      const seconds = (copy.duration * (at + 0.5)) / SPREAD_FRAMES;
      copy.currentTime = seconds;
      await happens(copy, "seeked", signal);
      // A server that sends no ranges leaves it at the start.
      if (Math.abs(copy.currentTime - seconds) > 0.1) return [];
      frames.push({ seconds, picture: await pictureOf(copy) });
    }
    return frames;
  } finally {
    copy.removeAttribute("src");
    copy.load();
  }
}

export function happens(video: HTMLVideoElement, event: string, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    video.addEventListener(event, resolve, { once: true, signal });
    video.addEventListener("error", reject, { once: true, signal });
    signal.addEventListener("abort", reject);
  });
}

function pictureOf(video: HTMLVideoElement): Promise<string> {
  return jpegOf(video, 0, 0, video.videoWidth, video.videoHeight, FRAME_SIDE);
}

/** The outermost element that is no larger than the video. It holds the site's own controls. */
function playerAround(video: HTMLVideoElement): HTMLElement {
  let player: HTMLElement = video;
  while (player.parentElement && player.parentElement.offsetHeight <= 1.2 * video.offsetHeight) {
    player = player.parentElement;
  }
  return player;
}
