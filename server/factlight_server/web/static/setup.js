// The models' progress and the choice of evidence, as the server's page and the extension's welcome page show them.

import { asApiError } from "./api.js";
import { fill, h, onSubmit, slot } from "./dom.js";
import { drawFeed } from "./feeds.js";
import { drawModels } from "./models.js";
import { t } from "./strings.js";
import { drawWikipedia } from "./wikipedia.js";

/** @import { Api } from "./api.js" */
/** @import { Setup } from "./types.js" */

const REFRESH_MS = 2000;

/**
 * Fills `root` with five sections, each under an `h2`: the models, Wikipedia, the fact checks, searches, and the contact for
 * Wikipedia. It saves each choice on the server, shows its own errors, and keeps itself up to date until `signal`
 * aborts. It needs style.css. A choice that the key may not change, or that an environment variable has fixed, is
 * shown with the reason.
 *
 * @param {HTMLElement} root
 * @param {Pick<Api, "setup" | "changeSetup" | "updateLibrary" | "fetchWikipedia">} api
 * @param {object} [options]
 * @param {AbortSignal} [options.signal]
 * @param {(setup: Setup) => unknown} [options.onSetup] Told each state that the server reports.
 * @param {(error: unknown) => unknown} [options.onError] Takes a failure to read the state, in place of `root`.
 * @param {{ isOn: () => boolean, set: (isOn: boolean) => unknown }} [options.ownSearches] For a client whose checks
 *   are private until its reader agrees. The one box then shows both consents. Ticking it calls `set(true)` and turns
 *   the server's searches on if need be; clearing it only calls `set(false)`.
 */
export function mountSetup(root, api, { signal, onSetup, onError, ownSearches } = {}) {
  /** @type {Setup} */
  let setup;
  // Rises with each change, so that an answer which was asked for before it is not shown after it.
  let edition = 0;
  const [outage, refusal] = [h("div", { role: "status" }), h("div", { role: "alert" })];
  const [models, wikipedia, feed] = [h("div"), h("div"), h("div")];
  const searches = h("input", { type: "checkbox" });
  const contact = h("input", { name: "contact", maxlength: "200", autocomplete: "email" });
  const [searchNote, contactNote] = [h("p", { class: "quiet" }), h("p", { class: "quiet" })];
  const saved = h("span", { role: "status" });
  const contactForm = h(
    "form",
    {},
    h("label", {}, t("contact.label"), contact),
    h("p", { class: "actions" }, h("button", {}, t("contact.save")), saved),
  );
  const contactPart = section(t("setup.contact"), h("p", {}, t("contact.why")), contactForm, contactNote);
  const parts = h(
    "div",
    { hidden: "" },
    section(t("setup.models"), models),
    section(t("setup.wikipedia"), wikipedia),
    section(t("setup.factChecks"), feed),
    section(
      t("setup.searches"),
      h("p", {}, t("setup.searchesWhy")),
      h("label", {}, searches, t("setup.allow")),
      searchNote,
    ),
    contactPart,
  );
  fill(root, outage, parts, refusal);

  const showModels = slot(models, drawModels);
  const showFeed = slot(feed, (/** @type {[Setup["fact_checks"], string]} */ [state, locked]) => [
    drawFeed(state, locked ? null : () => change(() => api.updateLibrary().then(() => api.setup()))),
    locked && h("p", { class: "quiet" }, locked),
  ]);

  /** @param {string} language @param {string} size */
  const fetchCopy = (language, size) => change(() => api.fetchWikipedia(language, size).then(() => api.setup()));
  const showWikipedia = slot(wikipedia, (/** @type {[Setup["wikipedia"], string]} */ [, locked]) => [
    drawWikipedia(setup, locked ? null : fetchCopy),
    locked && h("p", { class: "quiet" }, locked),
  ]);

  /** @param {Setup} next */
  function show(next) {
    if (contact.value === (setup?.contact ?? "")) contact.value = next.contact ?? "";
    setup = next;
    parts.hidden = false;
    showModels(setup.models);
    showWikipedia([setup.wikipedia, whyLocked(setup, "wikipedia")]);
    showFeed([setup.fact_checks, whyLocked(setup, "fact_checks")]);
    const locked = ownSearches && setup.searches ? "" : whyLocked(setup, "searches");
    searches.checked = setup.searches && (ownSearches?.isOn() ?? true);
    searches.disabled = Boolean(locked);
    const asked = setup.sources.length ? t("setup.sources", { names: setup.sources.join(", ") }) : "";
    searchNote.textContent = `${asked} ${locked}`;
    contactPart.hidden = !setup.sources.some((name) => name.startsWith("Wiki"));
    contactNote.textContent = whyLocked(setup, "contact");
    contactForm.hidden = Boolean(contactNote.textContent);
    onSetup?.(setup);
  }

  /** @param {() => Promise<Setup>} request */
  async function change(request) {
    edition++;
    fill(refusal);
    const next = await request().catch((error) => fill(refusal, warning(error)));
    edition++;
    show(next ?? setup);
    return Boolean(next);
  }

  async function refresh() {
    const asked = edition;
    try {
      const next = await api.setup();
      fill(outage);
      if (asked === edition && !signal?.aborted) show(next);
    } catch (error) {
      if (onError) onError(error);
      else fill(outage, warning(error));
    }
    setTimeout(() => signal?.aborted || refresh(), REFRESH_MS);
  }

  searches.addEventListener("change", () => {
    const isOn = searches.checked;
    change(async () => {
      await ownSearches?.set(isOn);
      return ownSearches && (!isOn || setup.searches) ? setup : api.changeSetup({ searches: isOn });
    });
  });
  onSubmit(contactForm, async () => {
    fill(saved, (await change(() => api.changeSetup({ contact: contact.value }))) && t("contact.saved"));
  });
  refresh();
}

/** Empty if the reader may change it. @param {Setup} setup @param {"searches" | "contact" | "fact_checks" | "wikipedia"} choice */
export function whyLocked({ fixed, offline, may_change }, choice) {
  if (fixed.includes(choice)) return t(offline ? "setup.offline" : "setup.fixed");
  return may_change ? "" : t("setup.operatorOnly");
}

/** @param {string} heading @param {HTMLElement[]} children */
function section(heading, ...children) {
  return h("section", {}, h("h2", {}, heading), ...children);
}

/** @param {unknown} error */
function warning(error) {
  return h("p", { class: "warning" }, asApiError(error).message);
}
