// Put into a page only when the reader asks for a check there, or has turned on automatic checks for its site.

import { look } from "@web/verdict.js";
import { browser } from "wxt/browser";
import { defineUnlistedScript } from "wxt/utils/define-unlisted-script";
import { answer, askWorker, type Badge, ignore, type PageMessages } from "../messages";
import { createBadge } from "../page/badge";
import { closeFinding, fitFinding } from "../page/finding-frame";
import { highlight } from "../page/highlights";
import { closePanel, isPanelOpen, openPanel } from "../page/panel-frame";
import { watchRightClicks } from "../page/posts";
import { pageUrl, readTarget } from "../page/reading";
import { markSentences, watchSentenceClicks } from "../page/sentences";
import { momentOf } from "../page/video/frames";
import { findVideo, videoSite, watchedVideo } from "../page/video/player";

const WATCH_MS = 250;
const WAKE_MS = 2000;

export default defineUnlistedScript(() => {
  // Two actions at once may both inject this script. After an update of the extension, the old copy is cut off.
  const scope = globalThis as { factlightIsRunning?: () => boolean };
  if (scope.factlightIsRunning?.()) return;
  const isRunning = () => Boolean(browser.runtime?.id);
  scope.factlightIsRunning = isRunning;

  let shown: Badge | undefined;
  let openIfUnseen = false;
  const togglePanel = () => (isPanelOpen() ? closePanel() : openPanel());
  const badge = createBadge(togglePanel);

  /** Also run on a timer, since single-page sites change address, and redraw, without notice. */
  function draw(): void {
    if (shown && (shown.pageUrl !== pageUrl() || !isRunning())) {
      if (shown.isVideo && isRunning()) askWorker("videoChanged", location.href).catch(ignore);
      shown = undefined;
      closePanel();
    }
    if (shown?.look.name === "ad_playing") checkAfterAd();
    if (shown && !shown.hidden) badge.show(shown);
    else badge.remove();
    highlight(shown && !shown.hidden ? shown.spans : []);
    markSentences(shown && !shown.hidden ? shown.sentences : []);
  }

  function checkAfterAd(): void {
    const video = findVideo();
    if (!video || videoSite().showsAd(video)) return;
    shown = undefined;
    askWorker("retry").catch(ignore);
  }

  function showWatching(): void {
    const about = { headline: null, isVideo: true, running: false, hidden: false, spans: [], sentences: [] };
    shown = { ...about, pageUrl: pageUrl(), look: look("checking") };
    draw();
  }

  answer<PageMessages>(() => ({
    locate: pageUrl,
    read: ({ target, automatic }) => readTarget(target, automatic, automatic ? ignore : showWatching),
    videoMoment(url) {
      shown = undefined;
      closePanel();
      draw();
      const video = watchedVideo();
      return video && url === pageUrl() ? momentOf(video) : undefined;
    },
    seek(seconds) {
      const video = watchedVideo();
      if (video && !videoSite().showsAd(video)) video.currentTime = seconds;
    },
    showBadge(next) {
      if (next.pageUrl !== pageUrl()) return;
      if ((next.headline === null) !== (shown?.headline === null) || next.isVideo !== shown?.isVideo) badge.remove();
      shown = next;
      draw();
      if (openIfUnseen && !badge.isInPlaceAndInView()) openPanel();
      openIfUnseen = false;
    },
    showPanel(when) {
      if (when === "if-badge-unseen") openIfUnseen = true;
      else if (when === "toggle") togglePanel();
      else {
        closePanel();
        badge.focus();
      }
    },
    fitFinding,
    closeFinding,
  }));
  watchRightClicks();
  watchSentenceClicks();
  setInterval(draw, WATCH_MS);
  setInterval(() => shown?.running && askWorker("wake").catch(ignore), WAKE_MS);
});
