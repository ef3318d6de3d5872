import { ApiError } from "./api.js";
import { button, byId, fill, h, link, onSubmit, requestButton, slot } from "./dom.js";
import { drawFeed } from "./feeds.js";
import { api, keepLoaded, showError } from "./site.js";
import { day, t } from "./strings.js";

/** @import { Library, LibraryHit } from "./types.js" */

const REFRESH_MS = 2000;
const MAX_FILE_MB = 500;

/** @param {string} [url] */
const update = (url) => api.updateLibrary(url).then(show, showError);

const showFeeds = slot(byId("feeds"), (/** @type {Library["feeds"]} */ feeds) =>
  feeds.map((feed) =>
    h(
      "li",
      {},
      h("p", { class: "quiet" }, feed.url),
      drawFeed(feed, () => update(feed.url)),
    ),
  ),
);

const showOffers = slot(byId("offers"), (/** @type {Library["feeds"]} */ offers) =>
  offers.map(({ name, url }) => requestButton(t("library.subscribe", { name: name ?? url }), () => update(url))),
);

const showFiles = slot(byId("files"), (/** @type {Library["files"]} */ files) =>
  files.length ? files.map(drawFile) : [h("li", { class: "quiet" }, t("library.empty"))],
);

/** @param {Library} library */
function show({ feeds, files, offers = [] }) {
  showFeeds(feeds.filter(({ url }) => !url.startsWith("wikipedia:")));
  showOffers(offers);
  showFiles(files);
}

/** @param {Library["files"][number]} file */
function drawFile({ id, name, documents, fact_checks, credit, problem }) {
  const remove = async () => {
    if (confirm(t("library.confirm", { name }))) show(await api.removeFromLibrary(id).then(() => api.library()));
  };
  return h(
    "li",
    {},
    h("p", { dir: "auto" }, name, credit && ` (${credit})`),
    problem && h("p", { class: "warning" }, problem),
    h(
      "p",
      { class: "actions" },
      h("span", { class: "quiet" }, t("library.counts", { documents, fact_checks })),
      button(t("library.remove"), () => remove().catch(showError), {
        "aria-label": t("library.removeNamed", { name }),
      }),
    ),
  );
}

/** @param {LibraryHit} hit */
function drawHit({ url, title, date, passage }) {
  const name = title || url;
  return h(
    "li",
    {},
    name && h("p", { dir: "auto" }, link(url, name), date && `, ${day(date)}`),
    h("blockquote", { dir: "auto" }, passage),
  );
}

/** @param {File} file @param {FormData} fields */
async function add(file, fields) {
  const row = h("p", {}, t("library.adding", { name: file.name }));
  byId("added").append(row);
  try {
    if (file.size > MAX_FILE_MB * 1e6) throw new ApiError("too_large", t("library.large", { MAX_FILE_MB }));
    const isTaken = (await api.library()).files.some(({ name }) => name === `upload:${file.name}`);
    if (isTaken && !confirm(t("library.replace", { name: file.name }))) return row.remove();
    const {
      added,
      unchanged,
      notes = [],
    } = await api.addToLibrary(file, isTaken, `${fields.get("date")}`, `${fields.get("source")}`);
    fill(row, [t("library.added", { name: file.name, added, unchanged }), ...notes].join(" "));
  } catch (error) {
    row.className = "warning";
    fill(row, Object(error).message);
  }
}

const addForm = /** @type {HTMLFormElement} */ (byId("add"));
onSubmit(addForm, async (fields) => {
  fill(byId("added"));
  for (const file of fields.getAll("files")) await add(/** @type {File} */ (file), fields);
  addForm.reset();
  await api.library().then(show, showError);
});
onSubmit(/** @type {HTMLFormElement} */ (byId("subscribe")), (fields) => update(String(fields.get("url"))));
onSubmit(/** @type {HTMLFormElement} */ (byId("search")), (fields) =>
  api.searchLibrary(String(fields.get("claim"))).then((hits) => {
    fill(byId("hits"), ...(hits.length ? hits.map(drawHit) : [h("li", { class: "quiet" }, t("library.noHits"))]));
  }, showError),
);
keepLoaded(() => api.library().then(show), REFRESH_MS);
