// An editor's ruling: how it is shown, and the form that sets it.

import { button, h, link, onSubmit } from "./dom.js";
import { withCitations } from "./evidence.js";
import { behindButton, submitRow } from "./forms.js";
import { dateAndTime, named, t } from "./strings.js";
import { chip, lookOf } from "./verdict.js";

/** @import { Check, Ruling, RulingRequest } from "./types.js" */

const RATINGS = "true false misleading missing_context miscaptioned satire mixed unproven outdated".split(" ");

/** @param {[Check, Ruling[]] | null} shown With the ruling's history, the newest first. */
export function drawRuling(shown) {
  if (!shown) return [];
  const [check, history] = shown;
  const { ruling, machine } = check;
  const rows = history.map(({ rating, note, editor, ruled_at }) =>
    h(
      "li",
      {},
      h("p", {}, `${rating ? named("rated", rating) : t("ruling.withdrawn")}. ${note ?? ""}`),
      byLine(editor, ruled_at),
    ),
  );
  const isLonger = rows.length > (ruling ? 1 : 0);
  return [
    ...(ruling?.sources ?? []).map((url) => h("p", {}, link(url, url))),
    ruling && byLine(ruling.editor, ruling.ruled_at),
    machine && h("h2", {}, t("ruling.machine")),
    machine && h("p", {}, chip(lookOf({ ...check, ...machine, ruling: null }))),
    machine && h("p", {}, ...withCitations(machine.justification)),
    isLonger && h("details", {}, h("summary", {}, t("ruling.history")), h("ul", { class: "rows" }, ...rows)),
  ];
}

/** @param {string} editor @param {string} when */
function byLine(editor, when) {
  return h("p", { class: "quiet" }, `${editor}, ${dateAndTime(when)}`);
}

/** @param {() => Check} current @param {(ruling: RulingRequest | null) => Promise<boolean>} save Null withdraws it. */
export function rulingForm(current, save) {
  const options = RATINGS.map((value) => h("option", { value }, named("rated", value)));
  const rating = h("select", { required: "" }, h("option"), ...options);
  const claim = h("textarea", { required: "", maxlength: "2000", rows: "2", dir: "auto" });
  const [note, sources] = [h("textarea", { maxlength: "2000", rows: "3", dir: "auto" }), h("textarea", { rows: "2" })];
  const withdraw = button(t("ruling.withdraw"), async () => (await save(null)) && editor.close());
  const buttons = submitRow(t("ruling.save"));
  buttons.append(withdraw);
  const form = h(
    "form",
    {},
    h("p", { class: "quiet" }, t("ruling.help")),
    h("label", {}, t("ruling.claim"), claim),
    h("label", {}, t("ruling.rating"), rating),
    h("label", {}, t("ruling.note"), note),
    h("label", {}, t("ruling.sources"), sources),
    buttons,
  );
  const editor = behindButton(t("ruling.open"), form);
  editor.opener.addEventListener("click", () => {
    const check = current();
    claim.value = check.ruling?.claim ?? check.own_claim ?? check.claim?.text ?? check.title ?? "";
    [rating.value, note.value] = [check.ruling?.rating ?? "", check.ruling?.note ?? ""];
    sources.value = check.ruling?.sources?.join("\n") ?? "";
    withdraw.hidden = !check.ruling;
  });
  onSubmit(form, async () => {
    const chosen = /** @type {RulingRequest["rating"]} */ (rating.value);
    const addresses = sources.value.match(/\S+/g)?.map((one) => (one.includes("://") ? one : `https://${one}`));
    if (await save({ rating: chosen, claim: claim.value, note: note.value, sources: addresses ?? [] })) editor.close();
  });
  return editor;
}
