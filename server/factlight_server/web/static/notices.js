// The server's messages, as a reader is shown them. The API and the command line also give the operator's remedy.

import { t, wordsFor } from "./strings.js";

/** @import { Check } from "./types.js" */

const FOR_THE_OPERATOR = /FACTLIGHT_[A-Z]|`factlight |pip install|settings\.yml|` extra/;
// The verdict says the first, a hint offers the second, and the others change nothing that a reader sees.
const NOT_SHOWN = ["nothing_to_check", "panel_offered", "panel_skipped", "final_unavailable"];

/** Without what names a setting or a command. @param {string} message */
export function forReaders(message) {
  const sentences = message.replace(/ \(see FACTLIGHT_\w+\)/g, "").split(/(?<=\.) (?=[A-Z`])/);
  const kept = sentences.filter((sentence) => !FOR_THE_OPERATOR.test(sentence));
  return kept.join(" ").replace(/`([^`]*)`/g, "“$1”") || t("error.forOperator");
}

/** Each warning once, and none that the justification has given. @param {Check} check */
export function warningsOf({ warnings = [], justification, own_claim }) {
  const shown = warnings.filter(({ code, message }) => {
    if (NOT_SHOWN.includes(code) || justification.includes(message)) return false;
    // These are about the page, which the reader's own sentence is no part of.
    return !(own_claim && ["satire", "footage_mismatch", "sensational"].includes(code));
  });
  return [...new Set(shown.map(({ code, message }) => wordsFor(`notice.${code}`) ?? forReaders(message)))];
}
