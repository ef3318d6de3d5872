// What a reader can write in a report: another claim, an edited draft, and a correction.

import { button, h, onSubmit } from "./dom.js";
import { t } from "./strings.js";

/** @import { Feedback } from "./types.js" */

/** A form behind a button, which gets the focus back when the form closes. @param {string} label @param {HTMLFormElement} form */
export function behindButton(label, form) {
  /** @param {boolean} open */
  const show = (open) => {
    form.hidden = !open;
    opener.setAttribute("aria-expanded", String(open));
    (open ? /** @type {HTMLElement} */ (form.querySelector("input, textarea")) : opener).focus();
  };
  const opener = button(label, () => show(Boolean(form.hidden)), { "aria-expanded": "false" });
  form.hidden = true;
  form.querySelector(".actions")?.append(button(t("report.cancel"), () => show(false)));
  return { opener, form, close: () => show(false) };
}

/** @param {string} label */
export function submitRow(label) {
  return h("p", { class: "actions" }, h("button", { class: "primary" }, label));
}

/**
 * @param {Record<"label" | "open" | "send", Parameters<typeof t>[0]> & { rows: number, maxlength: number }} look
 * @param {() => string} current
 * @param {(text: string) => Promise<boolean>} check
 */
export function textEditor({ label, open, send, rows, maxlength }, current, check) {
  const input = h("textarea", { required: "", maxlength: String(maxlength), rows: String(rows), dir: "auto" });
  const form = h("form", {}, h("label", {}, t(label), input), submitRow(t(send)));
  const editor = behindButton(t(open), form);
  editor.opener.addEventListener("click", () => {
    input.value = current();
  });
  onSubmit(form, async () => (await check(input.value)) && editor.close());
  return editor;
}

/** @param {() => Feedback | null} saved @param {(feedback: Feedback) => Promise<boolean>} save */
export function correctionForm(saved, save) {
  const choices = /** @type {const} */ (["real", "fake", "satire", "uncertain"]).map((value) =>
    h("label", {}, h("input", { type: "radio", name: "label", value, required: "" }), t(`feedback.${value}`)),
  );
  const form = h(
    "form",
    {},
    h("fieldset", {}, h("legend", {}, t("feedback.question")), ...choices),
    h("label", {}, t("feedback.note"), h("textarea", { name: "note", maxlength: "2000", rows: "2", dir: "auto" })),
    submitRow(t("feedback.send")),
  );
  const correction = behindButton(t("feedback.open"), form);
  correction.opener.addEventListener("click", () => {
    form.reset();
    const { label = "", note = "" } = saved() ?? {};
    form.label.value = label;
    form.note.value = note;
  });
  onSubmit(form, async (fields) => {
    if (await save(/** @type {Feedback} */ (Object.fromEntries(fields)))) correction.close();
  });
  return correction;
}
