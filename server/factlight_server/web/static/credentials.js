// What a trusted signer says of a picture or a recording.

import { h } from "./dom.js";
import { named, t } from "./strings.js";

/** @param {import("./types.js").Check["credentials"] | null} credentials */
export function drawCredentials(credentials) {
  if (!credentials) return [];
  const { signer, changed, by_ai } = credentials;
  const told = [t("credentials.signed", { signer }), t(changed ? "credentials.changed" : "credentials.unchanged")];
  if (by_ai) told.push(named("credentials", by_ai));
  return [
    h("h2", {}, t("credentials.heading")),
    h("p", changed || by_ai ? { class: "warning" } : {}, told.join(" ")),
    h("p", { class: "quiet" }, t("credentials.note")),
  ];
}
