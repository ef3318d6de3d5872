// A video's claims as marks on its player.

import { mountTimeline } from "@web/timeline.js";
import type { MarkedSentence } from "../../messages";
import { closeFinding, openFinding } from "../finding-frame";
import { pinOver } from "../layer";
import { isolated } from "../shadow";
import { videoSite } from "./player";

export function createTimeline() {
  let shown: { video: HTMLVideoElement; stop: AbortController } | undefined;
  const timeline = mountTimeline(
    (seconds) => shown && Object.assign(shown.video, { currentTime: seconds }),
    (number, anchor) => {
      closeFinding();
      openFinding("video", number, anchor);
    },
  );
  const host = isolated("factlight-timeline", timeline.element);
  host.dataset.slot = "timeline";

  return (video: HTMLVideoElement | undefined, sentences: MarkedSentence[]): void => {
    const isWanted = video && !videoSite().showsAd(video) && sentences.some(({ seconds }) => seconds !== null);
    if (shown && (!isWanted || shown.video !== video)) {
      shown.stop.abort();
      shown = undefined;
      host.remove();
    }
    if (!isWanted) return;
    if (!shown) {
      shown = { video, stop: new AbortController() };
      video.addEventListener("timeupdate", () => timeline.playing(video.currentTime), { signal: shown.stop.signal });
    }
    timeline.show(sentences, video.duration);
    timeline.playing(video.currentTime);
    pinOver(host, video);
  };
}
