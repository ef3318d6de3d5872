// What the server's two pages share: the API, its key, and a place for errors.

import { Api, asApiError } from "./api.js";
import { byId, fill, h, onSubmit } from "./dom.js";
import { t, translatePage } from "./strings.js";

export const api = new Api("", sessionStorage.getItem("key") ?? "");

translatePage();

/** @param {unknown} error */
export function showError(error) {
  const { code, message } = asApiError(error);
  fill(byId("error"), code === "key_required" ? keyForm() : h("p", { class: "warning" }, message));
}

/** @param {{ id: string }} check */
export function reportPath({ id }) {
  return `/checks/${encodeURIComponent(id)}`;
}

function keyForm() {
  const input = h("input", { type: "password", required: "", pattern: "[ -~]+" });
  const form = h("form", {}, h("label", {}, t("page.key"), input), h("p", {}, h("button", {}, t("page.useKey"))));
  onSubmit(form, () => {
    sessionStorage.setItem("key", input.value.trim());
    location.reload();
  });
  return form;
}
