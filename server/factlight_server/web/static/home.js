import { ApiError } from "./api.js";
import { offerContact } from "./contact.js";
import { button, byId, fill, h, onSubmit, slot } from "./dom.js";
import { mountDraftForm } from "./draft.js";
import { drawFeed } from "./feeds.js";
import { api, reportPath, showError } from "./site.js";
import { dateAndTime, t } from "./strings.js";
import { requestForText } from "./typed.js";
import { chip, lookOf } from "./verdict.js";

/** @import { CheckRequest, CheckSummary, Feed, Health } from "./types.js" */

const REFRESH_MS = 3000;
const MAX_VIDEO_MB = 500;

const showRecent = slot(byId("recent"), (/** @type {CheckSummary[]} */ checks) =>
  checks.length ? checks.map(drawSummary) : [h("li", { class: "quiet" }, t("home.none"))],
);

const showModels = slot(byId("models"), (/** @type {Health["models"]} */ models) =>
  models.map(({ name, state, download_mb: size, detail }) => {
    if (state === "ready") return null;
    const absent = name === "llm" ? "model.offered" : "model.absent";
    const words = detail ?? t(state === "building" ? "model.building" : absent, { name, size });
    return h("p", { class: state === "absent" ? "quiet" : "warning" }, words);
  }),
);

// The offer, and then its progress. A feed that is up to date is no news.
const showFeed = slot(byId("feed"), (/** @type {Feed[]} */ feeds) =>
  feeds.map((feed) => feed.state !== "current" && drawFeed(feed, () => api.updateLibrary().catch(showError))),
);

/** @param {CheckSummary} check */
function drawSummary(check) {
  return h(
    "li",
    {},
    h("a", { href: reportPath(check), dir: "auto" }, check.title || check.url || t("home.untitled")),
    h("p", { class: "actions" }, chip(lookOf(check)), h("span", { class: "quiet" }, dateAndTime(check.checked_at))),
  );
}

/** @param {CheckRequest} request */
async function check(request) {
  fill(byId("error"), h("p", {}, t("state.checking")));
  await api.check(request).then((started) => {
    fill(byId("error"));
    location.assign(reportPath(started));
  }, showError);
}

async function refresh() {
  showModels((await api.health()).models);
  showRecent(await api.recent());
  showFeed((await api.library()).feeds);
  setTimeout(() => refresh().catch(showError), REFRESH_MS);
}

/** @param {File} file @param {CheckRequest} request */
async function checkVideo(file, request) {
  if (file.size > MAX_VIDEO_MB * 1e6) return showError(new ApiError("too_large", t("error.large", { MAX_VIDEO_MB })));
  fill(byId("error"), h("p", {}, t("home.uploading")));
  await api.upload(file).then((video) => check({ ...request, video }), showError);
}

const form = /** @type {HTMLFormElement} */ (byId("ask"));
form.addEventListener("change", () => form.querySelector("textarea")?.toggleAttribute("required", !form.video.value));
onSubmit(form, (fields) => {
  const typed = String(fields.get("input")).trim();
  const file = /** @type {File} */ (fields.get("video"));
  /** @type {CheckRequest} */
  const how = { private: fields.has("private"), ...(fields.has("every") && { every_claim: true, depth: "evidence" }) };
  if (file.name) return checkVideo(file, { title: typed, ...how });
  const isAddress = /^(https?:\/\/|www\.)\S+$/i.test(typed);
  const request = isAddress ? { url: typed.replace(/^www\./i, "https://www.") } : requestForText(typed);
  return check({ ...request, ...how });
});
mountDraftForm(check);

api.examples().then((examples) => {
  // The stories are invented, so outside services have nothing to say of them.
  const buttons = examples.map((example) => button(example.title ?? "", () => check({ ...example, private: true })));
  fill(byId("examples"), ...buttons);
}, showError);
offerContact(byId("contact"), api);
refresh().catch(showError);
