// A video's words with their times, as WebVTT. The server drops what rolling captions repeat.

import { pause } from "../../sampling";
import { textsOf, type VideoSite } from "./site";

const LOAD_TRIES = 15;
const LOAD_MS = 100;

export type Cue = { seconds: number; words: string };

export async function captionsOf(video: HTMLVideoElement): Promise<Cue[]> {
  const tracks = [...video.textTracks].filter(({ kind }) => kind === "captions" || kind === "subtitles");
  const track = tracks.find(({ language }) => language.startsWith("en")) ?? tracks[0];
  if (!track) return [];
  const wasOff = track.mode === "disabled";
  if (wasOff) track.mode = "hidden";
  for (let tries = 0; tries < LOAD_TRIES && !track.cues?.length; tries++) await pause(LOAD_MS);
  const cues = [...(track.cues ?? [])].map((cue) => ({
    seconds: cue.startTime,
    words: (cue as VTTCue).getCueAsHTML().textContent ?? "",
  }));
  if (wasOff && track.mode === "hidden") track.mode = "disabled";
  return cues;
}

/** The transcript that the reader has opened. */
export function transcriptOf({ transcript }: VideoSite): Cue[] {
  if (!transcript) return [];
  return [...document.querySelectorAll(transcript.line)].flatMap((line) => {
    const parts = line.textContent?.match(/\d+(?::\d\d)+/)?.[0].split(":") ?? [];
    const seconds = parts.reduce((sum, part) => 60 * sum + Number(part), 0);
    return textsOf(transcript.words, line).map((words) => ({ seconds, words }));
  });
}

export function asWebVtt(cues: Cue[]): string {
  const blocks = cues.map(({ seconds, words }) => {
    const time = new Date(1000 * seconds).toISOString().slice(11, 23);
    return `${time} --> ${time}\n${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;").trim()}`;
  });
  return blocks.length ? ["WEBVTT", ...blocks].join("\n\n") : "";
}
