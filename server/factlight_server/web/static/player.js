// Shows a moment of a report's video: in the page if it was uploaded, else on its own site.

import { ApiError, asApiError } from "./api.js";
import { h } from "./dom.js";
import { api } from "./site.js";
import { t } from "./strings.js";

/** @type {HTMLMediaElement | undefined} */
let player;

/** @param {import("./types.js").Check} check @param {number} seconds */
export async function seek(check, seconds) {
  try {
    player ??= await playerOf(await api.video(check.id));
  } catch (error) {
    if (asApiError(error).code !== "not_found" || !/^https?:/i.test(check.url ?? "")) throw error;
    const address = new URL(check.url ?? "");
    address.hash = `t=${Math.floor(seconds)}`;
    open(address, "_blank", "noopener,noreferrer");
    return;
  }
  if (!player.isConnected) document.querySelector(".timeline:not([hidden]), .trace")?.before(player);
  player.currentTime = seconds;
  player.scrollIntoView({ block: "nearest" });
}

/** @param {Blob} file @returns {Promise<HTMLMediaElement>} */
function playerOf(file) {
  const video = h("video", { controls: "", src: URL.createObjectURL(file) });
  return new Promise((resolve, reject) => {
    video.addEventListener("loadedmetadata", () =>
      resolve(video.videoWidth ? video : h("audio", { controls: "", src: video.src })),
    );
    video.addEventListener("error", () => reject(new ApiError("unplayable", t("error.unplayable"))));
  });
}
