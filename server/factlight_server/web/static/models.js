// How far the server is with getting its models.

import { h } from "./dom.js";
import { t, wordsFor } from "./strings.js";

/** @import { Setup } from "./types.js" */

// These are fetched only when a check first needs them.
const ON_DEMAND = ["persuasion", "multilingual-stance", "multilingual-encoder", "video-encoder", "speech", "llm"];

/** Those that every check needs, and that are not there yet. @param {Setup["models"]} models */
export function awaited(models) {
  return models.filter(({ name, state }) => state !== "ready" && !ON_DEMAND.includes(name));
}

/** @param {Setup["models"]} models */
export function drawModels(models) {
  const all = models.filter(({ name }) => !ON_DEMAND.includes(name)).length;
  const ready = all - awaited(models).length;
  const summary = ready === all ? t("model.allReady") : t("model.progress", { ready, all });
  return [
    h("p", { role: "status" }, summary),
    ready < all && h("progress", { value: String(ready), max: String(all), "aria-label": summary }),
    ...models.filter(({ state }) => state !== "ready").map(drawModel),
  ];
}

/** @param {Setup["models"][number]} model */
function drawModel({ name, state, download_mb, detail }) {
  const values = { use: wordsFor(`modelUse.${name}`) ?? t("modelUse.other"), size: download_mb.toLocaleString() };
  if (state === "failed" || detail) return h("p", { class: "warning" }, t("model.failed", values));
  if (state === "building") return h("p", {}, t("model.building", values));
  return h("p", { class: "quiet" }, t(ON_DEMAND.includes(name) ? "model.absent" : "model.waiting", values));
}
