// The offer of a copy of Wikipedia, and how its download stands.

import { h, onSubmit } from "./dom.js";
import { forReaders } from "./notices.js";
import { named, t } from "./strings.js";

/** @import { Setup } from "./types.js" */

/**
 * @param {Pick<Setup, "wikipedia" | "wikipedia_languages" | "wikipedia_sizes">} setup
 * @param {((language: string, size: string) => unknown) | null} fetch
 */
export function drawWikipedia({ wikipedia, wikipedia_languages = [], wikipedia_sizes = [] }, fetch) {
  if (!wikipedia) return null;
  const { state, progress, detail, credit } = wikipedia;
  const isAtWork = ["waiting", "downloading", "checking"].includes(state);
  const words = named("wikipedia", state);
  const names = new Intl.DisplayNames([document.documentElement.lang], { type: "language" });
  const language = h("select", {}, ...wikipedia_languages.map((value) => h("option", { value }, names.of(value))));
  language.value = wikipedia_languages.find((code) => navigator.language.startsWith(code)) ?? "en";
  const sizes = wikipedia_sizes.map(({ name, about, most_mb }) =>
    h("option", { value: name }, t("wikipedia.option", { about, size: most_mb / 1000 })),
  );
  const size = h("select", {}, ...sizes);
  const form = h(
    "form",
    {},
    h("label", {}, t("wikipedia.language"), language),
    h("label", {}, t("wikipedia.size"), size),
    h("p", {}, h("button", {}, t(state === "current" ? "wikipedia.replace" : "wikipedia.fetch"))),
  );
  onSubmit(form, () => fetch?.(language.value, size.value));
  return h(
    "div",
    {},
    h("p", { class: state === "failed" ? "warning" : "" }, words, " ", !isAtWork && detail && forReaders(detail)),
    isAtWork && h("progress", { "aria-label": words, ...(progress ? { value: String(progress) } : {}) }),
    !isAtWork && fetch && form,
    h("p", { class: "quiet" }, credit),
  );
}
