// The home page's form for a draft and its sources.

import { ApiError, asApiError } from "./api.js";
import { button, byId, fill, h, onSubmit } from "./dom.js";
import { api, showError } from "./site.js";
import { t } from "./strings.js";

/** @import { CheckRequest, Document } from "./types.js" */

const MAX_FILE_MB = 20;
const MAX_DOCUMENTS = 100;
const MAX_HEADLINE_CHARS = 200;

/** @param {(request: CheckRequest) => Promise<void>} check */
export function mountDraftForm(check) {
  const form = /** @type {HTMLFormElement} */ (byId("draft"));
  /** @type {Map<HTMLElement, Promise<Document[]>>} */
  const sources = new Map();

  /** It stays until it is dismissed, whatever else the page loads meanwhile. @param {unknown} error */
  function report(error) {
    const { code, message } = asApiError(error);
    if (code === "key_required") return void showError(error);
    const dismiss = button(t("draft.dismiss"), () => row.remove());
    const row = h("p", { class: "warning actions", role: "alert" }, h("span", {}, message), dismiss);
    for (const same of byId("draft-errors").children) if (same.textContent === row.textContent) same.remove();
    byId("draft-errors").append(row);
  }

  /** Files are read as they are chosen, so that they can come from several folders. @param {File} file */
  function addSource(file) {
    const state = h("span", { class: "quiet" }, t("draft.reading"));
    const remove = button(t("library.remove"), () => sources.delete(row) && row.remove(), {
      "aria-label": t("library.removeNamed", { name: file.name }),
    });
    const row = h("li", { class: "actions" }, h("span", { dir: "auto" }, file.name), state, remove);
    const reading = read(file);
    sources.set(row, reading);
    byId("sources").append(row);
    reading.then(
      (documents) => fill(state, t("draft.words", { words: wordsIn(documents).toLocaleString() })),
      (error) => state.replaceWith(h("span", { class: "warning" }, error.message)),
    );
  }

  /** @param {string} draft */
  async function submit(draft) {
    // A source that could not be read stops the check: without it, true sentences would show as unsupported.
    const evidence = (await Promise.all(sources.values())).flat();
    if (!evidence.length) throw new ApiError("invalid_request", t("draft.noSource"));
    if (evidence.length > MAX_DOCUMENTS) throw new ApiError("too_large", t("draft.tooMany", { MAX_DOCUMENTS }));
    const how = { every_claim: true, own_evidence_only: true, private: true };
    const question = form.question.value.trim();
    await check({
      ...(question ? { text: draft, question } : headlineAndText(draft)),
      ...how,
      evidence,
      depth: "evidence",
    });
  }

  onChosen(form.sourceFiles, addSource);
  // The writer sees what was read of the file, and can mend it.
  onChosen(form.draftFile, (file) =>
    read(file).then((documents) => {
      if (form.words.value.trim() && !confirm(t("draft.replace", { name: file.name }))) return;
      form.words.value = documents.map(({ text }) => text).join("");
    }, report),
  );
  onSubmit(form, () => submit(form.words.value.trim()).catch(report));
}

/** @param {HTMLInputElement} input @param {(file: File) => unknown} take */
function onChosen(input, take) {
  input.addEventListener("change", () => {
    for (const file of input.files ?? []) take(file);
    input.value = "";
  });
}

/** @param {File} file */
async function read(file) {
  if (file.size > MAX_FILE_MB * 1e6) throw new ApiError("too_large", t("library.large", { MAX_FILE_MB }));
  return api.documentsIn(file);
}

/** @param {Document[]} documents */
function wordsIn(documents) {
  return documents.reduce((sum, { text }) => sum + (text.match(/\S+/g)?.length ?? 0), 0);
}

/** The first line is the headline if it is short, ends no sentence and does not run on. @param {string} draft */
function headlineAndText(draft) {
  const [first = "", ...rest] = draft.split("\n");
  const [title, text] = [first.replace(/^#+ /, "").trim(), rest.join("\n")];
  const isHeadline =
    title.length <= MAX_HEADLINE_CHARS && !/[.:,]$|^([-*•|]|\d+\.) /.test(title) && !/^\p{Ll}/u.test(text);
  return isHeadline ? { title, text: text.trim() } : { text: draft };
}
