// Finds a checked video again: among others in the page, and after a reload.

import type { VideoIdentity } from "../../identity";
import { allPlayers, findVideo, videoSite } from "./player";

const known = new Map<string, { player: HTMLVideoElement; source: string }>();

export function identifyVideo(player: HTMLVideoElement): VideoIdentity {
  const source = player.currentSrc;
  const seen = [...known].find(([, one]) => one.player === player && one.source === source);
  const id = seen?.[0] ?? `${performance.timeOrigin} ${known.size}`;
  known.set(id, { player, source });
  return { id, ...describe(player) };
}

/** The player that shows this video now. */
export function playerOf(checked: VideoIdentity): HTMLVideoElement | undefined {
  const site = videoSite();
  if (site.nameInAddress) return site.nameInAddress() === checked.file ? findVideo() : undefined;
  const last = known.get(checked.id);
  if (last?.player.isConnected && (site.showsAd(last.player) || last.player.currentSrc === last.source)) {
    const isInFront = !site.isFeed || findVideo() === last.player;
    return isInFront && site.title(last.player) === checked.title ? last.player : undefined;
  }
  // A stream that has given way to another may look just the same.
  if (last && !checked.file) return undefined;
  const alike = allPlayers().filter((player) => isAlike(describe(player), checked));
  const player =
    alike.find((one) => describe(one).position === checked.position) ?? (checked.file ? alike[0] : undefined);
  if (player) known.set(checked.id, { player, source: player.currentSrc });
  return player;
}

function describe(player: HTMLVideoElement): Omit<VideoIdentity, "id"> {
  const isFile = player.currentSrc.startsWith("http") && player.duration !== Number.POSITIVE_INFINITY;
  return {
    title: videoSite().title(player),
    file: videoSite().nameInAddress?.() ?? (isFile ? player.currentSrc : ""),
    seconds: Number.isFinite(player.duration) ? Math.round(player.duration) : 0,
    position: allPlayers().indexOf(player),
  };
}

/** Nothing but its length tells a live stream from the next, so one with none is never recognised. */
function isAlike(shown: Omit<VideoIdentity, "id">, checked: VideoIdentity): boolean {
  if (shown.title !== checked.title || shown.file !== checked.file) return false;
  return checked.file
    ? [0, checked.seconds].includes(shown.seconds)
    : shown.seconds > 0 && shown.seconds === checked.seconds;
}
