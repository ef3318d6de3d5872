// A check, as both the extension's panel and the server's report page show it.

import { asApiError } from "./api.js";
import { button, fill, h, link, slot } from "./dom.js";
import { asJudged, drawEvidence, ratersOf, ratingOf, withCitations } from "./evidence.js";
import { drawBackground, drawImage, drawOtherClaims } from "./findings.js";
import { drawFootage } from "./footage.js";
import { claimEditor, correctionForm } from "./forms.js";
import { drawPanel, drawPersuasion } from "./panel.js";
import { drawCopies, drawFactChecks } from "./published.js";
import { mountSentences } from "./sentences.js";
import { dateAndTime, t } from "./strings.js";
import { chip, look, lookOf, stateOfWeighed } from "./verdict.js";

/** @import { Check, Feedback, Recheck } from "./types.js" */
/** @import { StateName } from "./verdict.js" */

/**
 * @typedef {object} Actions
 * @property {(check: Check, changes: Recheck) => Promise<unknown>} recheck
 * @property {(check: Check, feedback: Feedback) => Promise<unknown>} feedback
 * @property {(check: Check, seconds: number) => Promise<unknown>} seek
 */

/** Returns the function that shows each state of the check. @param {HTMLElement} root @param {Actions} actions */
export function mountReport(root, actions) {
  /** @type {Check} */
  let check;
  const notice = h("p", { role: "status" });
  /** @param {Promise<unknown>} action @param {string} success */
  const attempt = (action, success = "") =>
    action.then(
      () => say(success, true),
      (error) => say(asApiError(error).message, false),
    );
  /** @param {string} message @param {boolean} succeeded */
  const say = (message, succeeded) => {
    notice.textContent = message;
    return succeeded;
  };
  /** @param {Recheck} changes */
  const recheck = (changes) => attempt(actions.recheck(check, changes));

  const editor = claimEditor(
    () => check.claim?.text ?? check.title ?? "",
    (claim) => recheck({ claim, depth: "auto" }),
  );
  const correction = correctionForm((feedback) => attempt(actions.feedback(check, feedback), t("feedback.saved")));
  const toEvidence = button(t("report.checkEvidence"), () => recheck({ depth: "evidence" }), { class: "primary" });
  const toPanel = button(t("report.askPanel"), () => recheck({ depth: "panel" }));
  // Both name a depth, since `auto` could start the panel.
  const toEveryClaim = button(t("report.checkEveryClaim"), () =>
    recheck({ every_claim: true, depth: "evidence", persuasion: Boolean(check.persuasion) }),
  );
  const toWording = button(t("report.showPersuasion"), () =>
    recheck({ persuasion: true, depth: wasOnlyScreened(check) ? "screen" : "evidence" }),
  );
  const again = button(t("report.checkAgain"), () => recheck({}));

  const title = h("h1", { dir: "auto" });
  const verdict = h("div", { class: "verdict", role: "status" });
  const [reasons, claim, evidence, panel, about] = [h("div"), h("section"), h("div"), h("section"), h("div")];
  const [others, image, background, persuasion] = [h("section"), h("section"), h("section"), h("section")];
  const [footage, factChecks, copies] = [h("section"), h("section"), h("section")];
  const [sentences, headline] = [h("section"), h("section")];
  const controls = h(
    "p",
    { class: "actions" },
    toEvidence,
    toEveryClaim,
    toPanel,
    toWording,
    again,
    editor.opener,
    correction.opener,
  );
  fill(root, title, verdict, reasons, factChecks, copies, claim, controls, editor.form, correction.form, notice);
  root.append(footage, sentences, headline, evidence, others, image, persuasion, panel, background, about);

  const show = {
    title: slot(title, drawTitle),
    verdict: slot(verdict, (/** @type {ReturnType<typeof lookOf>} */ look) => [chip(look)]),
    reasons: slot(reasons, drawReasons),
    factChecks: slot(factChecks, drawFactChecks),
    copies: slot(copies, drawCopies),
    claim: slot(claim, drawClaim),
    sentences: mountSentences(sentences),
    headline: slot(headline, drawHeadline),
    footage: slot(footage, (/** @type {Check["footage"]} */ found) =>
      drawFootage(found, (seconds) => attempt(actions.seek(check, seconds))),
    ),
    evidence: slot(evidence, drawEvidence),
    others: slot(others, drawOtherClaims),
    image: slot(image, drawImage),
    background: slot(background, drawBackground),
    panel: slot(panel, drawPanel),
    persuasion: slot(persuasion, drawPersuasion),
    about: slot(about, drawAbout),
  };
  return (/** @type {Check} */ next) => {
    if (next.id !== check?.id) say("", true);
    check = next;
    const { url, justification, confidence, basis, warnings, source, screen, checked_at } = check;
    show.title({ title: check.title, url });
    show.verdict(lookOf(check));
    show.reasons({ justification, confidence, warnings });
    show.factChecks(check.fact_checks ?? []);
    show.copies(check.copies ?? []);
    const hasSentences = Boolean(check.sentences?.length);
    const hasBody = check.sentences?.[0]?.field !== "title" && hasSentences;
    show.claim(hasBody ? undefined : check.claim?.text);
    show.sentences(check.sentences ?? [], (hasBody && check.evidence?.verdict) || null);
    show.headline(hasBody && check.claim && check.evidence ? [check.claim.text, stateOfWeighed(check.evidence)] : null);
    show.footage(check.footage);
    show.evidence(asJudged(check));
    show.others(check.other_claims ?? []);
    show.image(check.image);
    show.background(check.evidence?.triples ?? []);
    show.panel({ panel: check.panel, final: check.final, usage: check.usage, verdict: check.verdict });
    show.persuasion(check.persuasion);
    show.about({ source, screen: check.kind === "video" ? null : screen, basis, checked_at });
    const done = check.status !== "running";
    const { coverage } = check;
    const hasUnchecked = coverage ? coverage.checked < coverage.claims : wasOnlyScreened(check);
    toEvidence.hidden = !done || !wasOnlyScreened(check);
    toEveryClaim.hidden = !done || hasSentences || !hasUnchecked;
    toPanel.hidden = !done || basis !== "evidence" || !check.evidence?.items.length;
    toWording.hidden = !done || Boolean(check.persuasion);
  };
}

/** @param {Check} check */
function wasOnlyScreened({ basis, coverage, evidence }) {
  return basis === "screen" && !coverage && !evidence;
}

/** @param {Pick<Check, "title" | "url">} check */
function drawTitle({ title, url }) {
  return [link(url ?? "", title || url || t("home.untitled"))];
}

/** @param {Pick<Check, "justification" | "confidence" | "warnings">} check */
function drawReasons({ justification, confidence, warnings = [] }) {
  return [
    h("p", {}, ...withCitations(justification)),
    confidence > 0 && h("p", { class: "quiet" }, t("report.confidence", { confidence })),
    // That there is nothing to check is the answer, which the verdict gives.
    ...warnings.map(({ code, message }) => code !== "nothing_to_check" && h("p", { class: "warning" }, message)),
  ];
}

/** @param {string | undefined} claim */
function drawClaim(claim) {
  return claim ? [h("h2", {}, t("report.claim")), h("p", { class: "claim", dir: "auto" }, claim)] : [];
}

/** Beside the sentences, the claim and its evidence are the headline's. @param {[string, StateName] | null} found */
function drawHeadline(found) {
  if (!found) return [];
  const [claim, state] = found;
  return [
    h("h2", {}, t("report.headline")),
    h("p", { class: "claim", dir: "auto" }, claim),
    h("p", {}, chip(look(state))),
  ];
}

/** @param {Pick<Check, "source" | "screen" | "basis" | "checked_at">} check */
function drawAbout({ source, screen, basis, checked_at }) {
  const writing =
    screen?.abstention?.message ?? t(screen?.verdict === "fake" ? "state.reads_fake" : "state.reads_real");
  return [
    ...(screen && basis !== "screen" ? [h("h2", {}, t("report.writing")), h("p", {}, writing)] : []),
    source && h("h2", {}, t("report.outlet")),
    source && h("p", {}, `${source.domain}: ${ratingOf(source)}. `, t("report.outletNote")),
    ...(source ? ratersOf(source) : []).map((said) => h("p", { class: "quiet" }, said)),
    h("p", { class: "quiet checked" }, t("report.checkedAt", { when: dateAndTime(checked_at) })),
  ];
}
