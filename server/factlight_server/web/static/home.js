import { ApiError } from "./api.js";
import { byId, fill, h, onSubmit, requestButton, slot } from "./dom.js";
import { mountDraftForm } from "./draft.js";
import { drawFeed } from "./feeds.js";
import { mountList } from "./list.js";
import { awaited, drawModels } from "./models.js";
import { whyLocked } from "./setup.js";
import { api, keepLoaded, reportPath, showError, showStatus } from "./site.js";
import { t } from "./strings.js";
import { requestForText } from "./typed.js";
import { drawWikipedia } from "./wikipedia.js";

/** @import { CheckRequest, Setup } from "./types.js" */

const REFRESH_MS = 3000;
const MAX_VIDEO_MB = 500;

const form = /** @type {HTMLFormElement} */ (byId("ask"));
const loadList = mountList();

// Only what is still to come or to be chosen. The page /setup has the rest.
const showSetup = slot(byId("setup"), (/** @type {Setup} */ setup) => [
  ...(awaited(setup.models).length ? drawModels(setup.models) : []),
  setup.wikipedia?.state !== "current" &&
    !whyLocked(setup, "wikipedia") &&
    drawWikipedia(setup, (language, size) => api.fetchWikipedia(language, size).then(load).catch(showError)),
  setup.fact_checks.state !== "current" &&
    !whyLocked(setup, "fact_checks") &&
    drawFeed(setup.fact_checks, () => api.updateLibrary().then(load).catch(showError)),
  setup.needs_contact &&
    setup.may_change &&
    h("p", { class: "warning" }, t("hint.contact"), " ", h("a", { href: "/setup" }, t("hintButton.contact"))),
]);

async function offerExtension() {
  const files = await fetch("/extension").then((reply) => reply.json());
  byId("extension-offer").hidden = !files.length;
}

async function load() {
  // If the server is down, the next request says so.
  if (byId("extension-offer").hidden) offerExtension().catch(() => {});
  showSetup(await api.setup());
  await loadList();
  if (!byId("examples").hasChildNodes()) fill(byId("examples"), ...(await api.examples()).map(drawExample));
}

/** The stories are invented, so outside services have nothing to say of them. @param {CheckRequest} example */
function drawExample(example) {
  return requestButton(example.title ?? "", () => check({ ...example, private: true }));
}

/** @param {CheckRequest} request */
async function start(request) {
  showStatus(h("p", {}, t("state.checking")));
  const started = await api.check(request).finally(() => showStatus());
  clearFile();
  location.assign(reportPath(started));
}

/** @param {CheckRequest} request */
function check(request) {
  return start(request).catch(showError);
}

/** @param {File} file @param {CheckRequest} request */
async function checkVideo(file, request) {
  if (file.size > MAX_VIDEO_MB * 1e6) return showError(new ApiError("too_large", t("error.large", { MAX_VIDEO_MB })));
  showStatus(h("p", {}, t("home.uploading")));
  await api.upload(file).then((video) => check({ ...request, video }), showError);
}

function showFile() {
  form.input.required = byId("clear-file").hidden = !form.video.value;
}

function clearFile() {
  form.video.value = "";
  showFile();
}

form.addEventListener("change", showFile);
byId("clear-file").addEventListener("click", () => {
  clearFile();
  form.video.focus();
});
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
mountDraftForm(start);
keepLoaded(load, REFRESH_MS);
