// A video's captions, from its text tracks. They are loaded without being shown.

import { pause } from "../../sampling";

const LOAD_TRIES = 15;
const LOAD_MS = 100;

export async function captionsOf(video: HTMLVideoElement): Promise<string> {
  const tracks = [...video.textTracks].filter(({ kind }) => kind === "captions" || kind === "subtitles");
  const track = tracks.find(({ language }) => language.startsWith("en")) ?? tracks[0];
  if (!track) return "";
  const wasOff = track.mode === "disabled";
  if (wasOff) track.mode = "hidden";
  for (let tries = 0; tries < LOAD_TRIES && !track.cues?.length; tries++) await pause(LOAD_MS);
  const lines = [...(track.cues ?? [])].map((cue) => (cue as VTTCue).getCueAsHTML().textContent ?? "");
  if (wasOff && track.mode === "hidden") track.mode = "disabled";
  return joinLines(lines);
}

/** Rolling captions repeat each line, and grow it word by word. */
export function joinLines(lines: string[]): string {
  const tidy = lines.flatMap((line) => line.split("\n")).map((line) => line.trim());
  const whole = tidy.filter((line, at) => !tidy.slice(at + 1, at + 4).some((later) => later.startsWith(line)));
  return whole.join(" ");
}
