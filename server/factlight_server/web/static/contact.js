import { asApiError } from "./api.js";
import { fill, h, onSubmit } from "./dom.js";
import { t } from "./strings.js";

/** @import { Api } from "./api.js" */

/** Asks for the contact that Wikimedia requires, if the server has none. @param {HTMLElement} place @param {Api} api */
export async function offerContact(place, api) {
  const health = await api.health().catch(() => null);
  if (!health?.needs_contact) return fill(place);
  const status = h("span", { role: "status" });
  const form = h(
    "form",
    {},
    h("p", { class: "warning" }, t("contact.why")),
    h("label", {}, h("span", {}, t("contact.label")), h("input", { name: "contact", required: "", maxlength: "200" })),
    h("p", {}, h("button", { type: "submit" }, t("contact.save")), " ", status),
  );
  onSubmit(/** @type {HTMLFormElement} */ (form), (fields) =>
    api.setContact(String(fields.get("contact"))).then(
      () => fill(place, h("p", { role: "status" }, t("contact.saved"))),
      (error) => fill(status, asApiError(error).message),
    ),
  );
  fill(place, form);
}
