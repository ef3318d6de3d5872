// What the page's script does by itself, on a site that the reader has turned on.

import { askWorker, ignore } from "../messages";
import { watchFeed } from "./feed/watch";
import { address } from "./reading";

let running: AbortController | undefined;

export function setAutomatic(isOn: boolean): void {
  if (isOn === Boolean(running)) return;
  running?.abort();
  running = isOn ? new AbortController() : undefined;
  if (!running) return;
  watchFeed(running.signal);
  watchPlayers(running.signal);
}

/** A video may start, or get its sound, long after the page has loaded. */
function watchPlayers(signal: AbortSignal): void {
  let last = "";
  const tell = ({ target }: Event) => {
    const now = target instanceof HTMLVideoElement && `${target.currentSrc} ${target.muted}`;
    if (!now || now === last) return;
    last = now;
    askWorker("videoStarted", address()).catch(ignore);
  };
  for (const event of ["playing", "volumechange"]) addEventListener(event, tell, { capture: true, signal });
}
