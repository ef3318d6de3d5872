import de from "./locales/de.json" with { type: "json" };
import english from "./locales/en.json" with { type: "json" };
import es from "./locales/es.json" with { type: "json" };
import hi from "./locales/hi.json" with { type: "json" };

/** @typedef {keyof typeof english} Key */

/** @type {Record<string, typeof english>} */
const LOCALES = { en: english, es, de, hi };
// In the extension the browser picks the other strings by its own language, and these have to agree.
const wanted = [Object(globalThis).chrome?.i18n?.getUILanguage?.() ?? globalThis.navigator?.languages ?? []].flat();
const language = wanted.map((tag) => tag.slice(0, 2)).find((code) => code in LOCALES) ?? "en";
const strings = LOCALES[language] ?? english;

/** @param {Key} key @param {Record<string, string | number>} values */
export function t(key, values = {}) {
  return strings[key].replace(/\{(\w+)\}/g, (_, name) => isolated(String(values[name])));
}

/** The words for one of the server's codes. A newer server's code is shown as it is. @param {string} group @param {string} code */
export function named(group, code) {
  return wordsFor(`${group}.${code}`) ?? code;
}

/** @param {string} key @returns {string | undefined} */
export function wordsFor(key) {
  return /** @type {Record<string, string>} */ (strings)[key];
}

/** Keeps right-to-left words from reordering the sentence that they are put into. @param {string} text */
export function isolated(text) {
  return /[\u0590-\u08ff\u200f\u202a-\u202e\ufb1d-\ufefc]/.test(text) ? `\u2068${text}\u2069` : text;
}

/** For the server's own sentences, which quote their sources. @param {string} message */
export function withIsolatedQuotes(message) {
  return message.replace(/“([^“”]*)”/g, (_, quote) => `“${isolated(quote)}”`);
}

/** @param {string} moment */
export function dateAndTime(moment) {
  return new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** A day has no time zone, and must not slip to the one before. @param {string} date */
export function day(date) {
  return new Date(date).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
}

/** As a player shows it. @param {number} seconds */
export function clock(seconds) {
  return new Date(1000 * seconds)
    .toISOString()
    .slice(11, 19)
    .replace(/^(00:)?0/, "");
}

/** Fills each element that has a `data-t` attribute. @param {(key: never) => string} translate */
export function translatePage(translate = t) {
  for (const element of document.querySelectorAll("[data-t]")) {
    element.textContent = translate(/** @type {never} */ (element.getAttribute("data-t")));
  }
  document.documentElement.lang = language;
  const note = Object.assign(document.createElement("p"), { className: "quiet", textContent: t("page.translated") });
  if (language !== "en") document.querySelector("main")?.append(note);
}
