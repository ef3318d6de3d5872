// The extension opens this page with the hash of its secret. Only a person's click here lets it in.

import { byId, fill, h, onSubmit } from "./dom.js";
import { api, showError } from "./site.js";
import { t } from "./strings.js";

const form = /** @type {HTMLFormElement} */ (byId("pair"));
onSubmit(form, () =>
  api.pair(location.hash.slice(1)).then(() => fill(form, h("p", { role: "status" }, t("pair.done"))), showError),
);
