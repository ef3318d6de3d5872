// Frames of a video as it plays, whether the page draws them or the worker photographs the tab.

import type { Moment } from "./messages";

export type Frame = { seconds: number; picture: string };

export const FRAME_SIDE = 640;
const LIVE_FRAMES = 8;
// Chrome allows two pictures of a tab a second.
const APART_MS = 550;
// A browser that is not drawing the tab never answers, and the reader would wait for a badge for good.
const LONGEST_MS = 12_000;

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Ends early at a pause, at an ad, or when no picture can be had in time. */
export async function sampleLive(
  now: () => Promise<Moment | undefined>,
  take: (moment: Moment) => Promise<string | undefined>,
): Promise<Frame[]> {
  const frames: Frame[] = [];
  const tooLate = pause(LONGEST_MS).then(() => undefined);
  for (;;) {
    const moment = await Promise.race([tooLate, now()]);
    const picture = moment && (await Promise.race([tooLate, take(moment).catch(() => undefined)]));
    if (!moment || !picture) return frames;
    frames.push({ seconds: moment.seconds, picture });
    if (!moment.playing || frames.length === LIVE_FRAMES) return frames;
    await pause(APART_MS);
  }
}

export function asFields(frames: Frame[]): { frames: string[]; frame_times: number[] } {
  const ordered = frames.toSorted((a, b) => a.seconds - b.seconds);
  return { frames: ordered.map(({ picture }) => picture), frame_times: ordered.map(({ seconds }) => seconds) };
}
