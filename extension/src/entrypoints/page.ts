// Put into a page only when the reader asks for a check there, or has turned on automatic checks for its site.

import { look } from "@web/verdict.js";
import { browser } from "wxt/browser";
import { defineUnlistedScript } from "wxt/utils/define-unlisted-script";
import { type Identity, isSamePlace } from "../identity";
import { answer, askWorker, ignore, type PageMessages, SLOTS } from "../messages";
import { setAutomatic } from "../page/automatic";
import { createBoard } from "../page/board";
import { closeFinding, fitFinding, isFindingOpen } from "../page/finding-frame";
import { closePanel, openPanel, openSlot } from "../page/panel-frame";
import { watchRightClicks } from "../page/posts";
import { address, readTarget } from "../page/reading";
import { watchSentenceClicks } from "../page/sentences";
import { removeLeftovers } from "../page/shadow";
import { momentOf } from "../page/video/frames";
import { videoSite } from "../page/video/player";
import { playerOf } from "../page/video/recognition";

export default defineUnlistedScript(() => {
  // Two actions at once may both inject this script. After an update of the extension, the old copy is cut off.
  const scope = globalThis as { factlightIsRunning?: () => boolean };
  if (scope.factlightIsRunning?.()) return;
  scope.factlightIsRunning = () => Boolean(browser.runtime?.id);
  removeLeftovers();
  const board = createBoard();

  function showWatching(identity: Identity): void {
    const about = { attempt: "", running: false, hidden: false, spans: [], sentences: [] };
    board.show({ ...about, slot: "video", identity, standing: "same", look: look("checking") });
  }

  answer<PageMessages>(() => ({
    locate: address,
    badged: board.badged,
    read: ({ target, automatic }) => readTarget(target, automatic, automatic ? ignore : showWatching),
    videoMoment(identity) {
      // The badge and the report would be in the pictures of the tab.
      board.remove("video");
      closePanel();
      const player = identity.video && isSamePlace(identity.address, address()) ? playerOf(identity.video) : undefined;
      return player && momentOf(player);
    },
    seek(seconds) {
      const video = board.checkedVideo();
      if (video && !videoSite().showsAd(video)) video.currentTime = seconds;
    },
    showBadge: board.show,
    removeBadge: board.remove,
    showPanel({ slot, when }) {
      if (when === "toggle") board.toggle(slot);
      else if (when === "always" || !board.badges[slot].isInPlaceAndInView()) openPanel(slot);
    },
    closePanel() {
      const slot = openSlot();
      closePanel();
      if (slot) board.badges[slot].focus();
    },
    setAutomatic,
    fitFinding,
    closeFinding,
  }));
  watchRightClicks();
  watchSentenceClicks();
  addEventListener("keydown", ({ key }) => key === "Escape" && (isFindingOpen() ? closeFinding() : closePanel()), true);
  // The browser may keep the page for Back, and its checks may be gone by then.
  addEventListener("pagehide", ({ isTrusted }) => isTrusted && board.remove(...SLOTS));
  addEventListener("pageshow", ({ isTrusted, persisted }) => {
    if (isTrusted && persisted) askWorker("pageChanged", address()).catch(ignore);
  });
});
