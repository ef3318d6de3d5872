// Publishes a report at an address of its own, and withdraws it.

import { fill, h, link, requestButton } from "./dom.js";
import { api, showError } from "./site.js";
import { t } from "./strings.js";

/** Returns the function that asks how it stands. @param {HTMLElement} root @param {string} id */
export function mountSharing(root, id) {
  /** @param {import("./types.js").Share} share */
  function show({ url, own_sources }) {
    const own = Object.assign(h("input", { type: "checkbox" }), { checked: Boolean(own_sources) });
    const publish = () => api.share(id, own.checked).then(show, showError);
    const withdraw = () => api.unshare(id).then(() => show({ url: null }), showError);
    own.addEventListener("change", () => url && publish());
    fill(
      root,
      h("p", { class: "quiet" }, t("share.help")),
      h("label", {}, own, t("share.own")),
      url && h("p", { role: "status" }, link(url, url)),
      h("p", {}, requestButton(t(url ? "share.withdraw" : "share.publish"), url ? withdraw : publish)),
    );
  }
  return () => api.shared(id).then(show, showError);
}
