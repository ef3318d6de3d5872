// The page's badges and marks. Each is on show only while the page shows what was checked.

import { browser } from "wxt/browser";
import { compareArticles, type Identity, identifyArticle, isSamePlace, type Standing } from "../identity";
import { askWorker, type Badge, ignore, SLOTS, type Slot } from "../messages";
import { findArticle } from "./article";
import { createBadge } from "./badge";
import { watchChanges } from "./changes";
import { highlight } from "./highlights";
import { closePanel, openPanel, openSlot } from "./panel-frame";
import { address, mainVideo } from "./reading";
import { markSentences } from "./sentences";
import { findVideo, videoSite } from "./video/player";
import { playerOf } from "./video/recognition";
import { createTimeline } from "./video/timeline";

const WAKE_MS = 2000;

export function createBoard() {
  const shown = new Map<Slot, Badge>();
  const toggle = (slot: Slot) => (openSlot() === slot ? closePanel() : openPanel(slot));
  const badgeFor = (slot: Slot) =>
    createBadge(
      slot,
      () => toggle(slot),
      () => askWorker("dismiss", slot).catch(ignore),
    );
  const showTimeline = createTimeline();
  const badges = { article: badgeFor("article"), video: badgeFor("video"), part: badgeFor("part") };
  let hasMarkStyles = false;
  let watching: { need: string; stop: AbortController } | undefined;

  function draw(): void {
    // After an update of the extension, this copy of the script is cut off.
    if (!browser.runtime?.id) shown.clear();
    const visible = SLOTS.flatMap((slot) => {
      const badge = stillMeant(slot);
      if (badge) badges[slot].show(badge, slot === "video" ? videoOf(badge.identity) : undefined);
      else badges[slot].remove();
      return badge ?? [];
    });
    const open = openSlot();
    if (open && (shown.get(open)?.standing ?? "absent") === "absent") closePanel();
    highlight(visible.find(({ spans }) => spans.length)?.spans ?? []);
    const marked = visible.find(({ slot, sentences }) => slot !== "video" && sentences.length);
    markSentences(marked?.sentences ?? [], marked?.slot ?? "article");
    const played = visible.find(({ slot }) => slot === "video");
    showTimeline(played && videoOf(played.identity), played?.sentences ?? []);
    watch();
  }

  /** The slot's badge, if it belongs on the page as that is now. The worker is told of any change. */
  function stillMeant(slot: Slot): Badge | undefined {
    const badge = shown.get(slot);
    if (!badge) return undefined;
    const hasLeft = !isSamePlace(badge.identity.address, address());
    const player = badge.look.name === "ad_playing" && findVideo();
    if (hasLeft || (player && !videoSite().showsAd(player))) {
      shown.delete(slot);
      (hasLeft ? askWorker("pageChanged", address()) : askWorker("adEnded")).catch(ignore);
      return undefined;
    }
    const standing = standingOf(badge.identity);
    if (standing === badge.standing) return badge.hidden ? undefined : badge;
    shown.set(slot, { ...badge, standing, hidden: true });
    askWorker("standingChanged", { slot, attempt: badge.attempt, standing }).catch(ignore);
    return undefined;
  }

  function watch(): void {
    const running = [...shown.values()].some((badge) => badge.running);
    const need = [shown.size > 0, shown.has("video"), running].join();
    if (need === watching?.need) return;
    watching?.stop.abort();
    watching = { need, stop: new AbortController() };
    const { signal } = watching.stop;
    if (shown.size) watchChanges(draw, shown.has("video"), signal);
    if (!running) return;
    // A worker that the browser has stopped takes its checks up again at any message.
    const waking = setInterval(() => askWorker("wake").catch(draw), WAKE_MS);
    signal.addEventListener("abort", () => clearInterval(waking));
  }

  return {
    badges,
    toggle,
    show(badge: Badge): void {
      if (!isSamePlace(badge.identity.address, address())) return;
      const { slot, identity } = badge;
      // Another article has its headline in another place.
      if (shown.get(slot)?.identity.article?.title !== identity.article?.title) badges[slot].remove();
      shown.set(slot, badge);
      if (!hasMarkStyles && (badge.spans.length || badge.sentences.length)) {
        hasMarkStyles = true;
        askWorker("styleMarks").catch(ignore);
      }
      draw();
    },
    remove(...slots: Slot[]): void {
      for (const slot of slots) shown.delete(slot);
      draw();
    },
    badged(): Slot | undefined {
      if (!shown.size) return undefined;
      draw();
      // Text that loads late does not take the page from the video that was checked as its main thing.
      const video = mainVideo(false) ?? (shown.get("video")?.isMain && !shown.has("article") ? findVideo() : undefined);
      const badge = shown.get(video ? "video" : "article");
      return badge?.standing === "same" && (!video || videoOf(badge.identity) === video) ? badge.slot : undefined;
    },
    checkedVideo(): HTMLVideoElement | undefined {
      const badge = shown.get("video");
      return badge && videoOf(badge.identity);
    },
  };
}

function videoOf({ video }: Identity): HTMLVideoElement | undefined {
  return video ? playerOf(video) : findVideo();
}

function standingOf({ article, video }: Identity): Standing {
  if (video) return playerOf(video) ? "same" : "absent";
  if (!article) return "same";
  const found = findArticle();
  return compareArticles(article, found && identifyArticle(found));
}
