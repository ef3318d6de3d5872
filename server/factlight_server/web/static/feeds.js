// The offer of the fact-check feed, and how each feed stands.

import { h, requestButton } from "./dom.js";
import { forReaders } from "./notices.js";
import { dateAndTime, named, t } from "./strings.js";

/** @import { Feed } from "./types.js" */

/** @param {Feed} feed @param {(() => unknown) | null} update */
export function drawFeed({ state, progress, detail, updated_at, credit, download_mb }, update) {
  const isAtWork = ["waiting", "downloading", "indexing"].includes(state);
  const when = updated_at ? dateAndTime(updated_at) : "";
  const words = state === "current" ? t("feed.current", { when }) : named("feed", state);
  const fetch = state === "offered" ? t("feed.fetch", { size: download_mb ?? 0 }) : t("feed.update");
  return h(
    "div",
    {},
    h("p", { class: state === "failed" ? "warning" : "" }, words, " ", !isAtWork && detail && forReaders(detail)),
    isAtWork && h("progress", { "aria-label": words, ...(progress ? { value: String(progress) } : {}) }),
    !isAtWork && update && h("p", {}, requestButton(fetch, update)),
    credit && h("p", { class: "quiet" }, credit),
  );
}
