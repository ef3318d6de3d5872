// A video as a request.

import type { VideoIdentity } from "../../identity";
import type { Reading } from "../../messages";
import { asFields, pause } from "../../sampling";
import { asWebVtt, captionsOf, transcriptOf } from "./captions";
import { framesOf, happens, isDrawable } from "./frames";
import { videoSite } from "./player";
import { identifyVideo } from "./recognition";
import { textsOf } from "./site";

const MAX_COMMENTS = 20;
const MAX_CHARS = 2000;
const MAX_TRANSCRIPT_CHARS = 500_000;
const LOAD_MS = 4000;
const SETTLE_TRIES = 15;
const SETTLE_MS = 200;

type VideoReading = Pick<Reading, "request" | "problem" | "needsShots"> & { video?: VideoIdentity };

/** `onStart` is called when the frames are about to be taken, which can last a few seconds. */
export async function readVideo(
  video: HTMLVideoElement,
  onStart: (video: VideoIdentity) => void,
): Promise<VideoReading> {
  const site = videoSite();
  for (let tries = 0; tries < SETTLE_TRIES && site.isSettled?.() === false; tries++) await pause(SETTLE_MS);
  if (video.readyState < video.HAVE_CURRENT_DATA) {
    await happens(video, "loadeddata", AbortSignal.timeout(LOAD_MS)).catch(() => {});
  }
  const identity = identifyVideo(video);
  // An ad is not the video that the badge waits for.
  const problem = (code: string) => ({
    video: code === "ad_playing" ? undefined : identity,
    problem: { code, message: "" },
  });
  if (site.showsAd(video)) return problem("ad_playing");
  if (video.mediaKeys) return problem("protected_video");
  if (video.readyState < video.HAVE_CURRENT_DATA || !video.videoWidth) return problem("no_video");

  const needsShots = !(await isDrawable(video));
  const onShow = () => textsOf(site.shownCaptions).map((words) => ({ seconds: video.currentTime, words }));
  const shown = onShow();
  // The badge would be in the pictures of the tab.
  if (!needsShots) onStart(identity);
  const [frames, captions] = await Promise.all([
    needsShots ? [] : framesOf(video, () => shown.push(...onShow())),
    captionsOf(video),
  ]);
  if (!needsShots && !frames.length) return problem(site.showsAd(video) ? "ad_playing" : "no_video");
  const comments = textsOf(site.comments).slice(0, MAX_COMMENTS);
  return {
    video: identity,
    needsShots,
    request: {
      kind: "video",
      title: site.title(video).slice(0, MAX_CHARS),
      transcript: asWebVtt([captions, transcriptOf(site), shown].find((cues) => cues.length) ?? []).slice(
        0,
        MAX_TRANSCRIPT_CHARS,
      ),
      comments: comments.map((comment) => comment.slice(0, MAX_CHARS)),
      ...asFields(frames),
    },
  };
}
