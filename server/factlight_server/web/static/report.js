// A check, as both the extension's panel and the server's report page show it.

import { asApiError } from "./api.js";
import { drawCredentials } from "./credentials.js";
import { fill, h, link, requestButton, slot } from "./dom.js";
import { asJudged, drawEvidence, ratersOf, ratingOf, withCitations } from "./evidence.js";
import { drawBackground, drawImage, drawOtherClaims } from "./findings.js";
import { drawFootage } from "./footage.js";
import { correctionForm, textEditor } from "./forms.js";
import { canBeReviewed, drawHints, hintsFor, obstacleIn, reviewLabel } from "./hints.js";
import { correctionOf, drawCorrection, drawHistory } from "./history.js";
import { warningsOf } from "./notices.js";
import { drawPanel, drawPersuasion } from "./panel.js";
import { drawCopies, drawFactChecks } from "./published.js";
import { drawRuling, rulingForm } from "./ruling.js";
import { marked, mountSentences } from "./sentences.js";
import { dateAndTime, day, named, t } from "./strings.js";
import { mountTimeline } from "./timeline.js";
import { chip, look, lookOf, nameOf, stateOfWeighed, wasOnlyScreened } from "./verdict.js";

/** @import { Check, CheckSummary, Feedback, Recheck, Ruling, RulingRequest, Setup } from "./types.js" */
/** @import { StateName } from "./verdict.js" */

/**
 * What the report asks of its host. A promise that fails has its message shown under the buttons.
 *
 * @typedef {object} Actions
 * @property {(check: Check, changes: Recheck) => Promise<unknown>} recheck
 * @property {(check: Check, feedback: Feedback) => Promise<unknown>} feedback
 * @property {(check: Check, seconds: number) => Promise<unknown>} seek
 * @property {() => Promise<Setup>} [setup] `Api.setup`. Without it, no hint offers what depends on the server, and no
 *   AI review is offered.
 * @property {() => unknown} [openSetup] Shows a page with `mountSetup`, for the hints that need the operator's choice:
 *   allowing searches, downloading the fact checks, giving a contact. Without it they are left out.
 * @property {(check: Check) => Promise<CheckSummary[]>} [history] `Api.history`. It gives the item's other checks, and
 *   the saved correction.
 * @property {(check: Check, ruling: RulingRequest | null) => Promise<unknown>} [rule] It is to show the ruled check.
 * @property {(check: Check) => Promise<Ruling[]>} [rulings]
 * @property {(other: CheckSummary) => unknown} [open] Shows a check from the history.
 */

/** Returns the function that shows each state of the check. @param {HTMLElement} root @param {Actions} actions */
export function mountReport(root, actions) {
  /** @type {Check} */
  let check;
  /** @type {Setup | undefined} */
  let setup;
  /** @type {CheckSummary[]} */
  let history = [];
  /** @type {Feedback | null} */
  let justSaved = null;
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

  const draftEditor = textEditor(
    { label: "draft.text", open: "draft.edit", send: "draft.checkAgain", rows: 14, maxlength: 500_000 },
    () => check.draft ?? "",
    (draft) => recheck({ draft }),
  );
  const editor = textEditor(
    { label: "report.claim", open: "report.editClaim", send: "report.checkClaim", rows: 3, maxlength: 2000 },
    () => check.own_claim ?? check.claim?.text ?? check.title ?? "",
    (claim) => recheck({ claim, depth: "auto" }),
  );
  const savedCorrection = () => justSaved ?? correctionOf(check, history);
  const correction = correctionForm(savedCorrection, async (feedback) => {
    const isSaved = await attempt(actions.feedback(check, feedback), t("feedback.saved"));
    if (isSaved) justSaved = feedback;
    draw();
    return isSaved;
  });
  /** @type {Ruling[]} */
  let rulings = [];
  const rating = rulingForm(
    () => check,
    (ruling) => attempt(Promise.resolve(actions.rule?.(check, ruling)).then(askAround)),
  );
  const ruled = h("section");
  const editClaim = () => editor.form.hidden && editor.opener.click();
  const openSetup = () => actions.openSetup?.();
  const onHint = {
    english: editClaim,
    evidence: () => recheck({ depth: "evidence" }),
    search: () => recheck({ private: false, also_search: true }),
    allowSearches: openSetup,
    contact: openSetup,
    retry: () => recheck({}),
    wikipedia: openSetup,
    factChecks: openSetup,
    review: () => recheck({ depth: "panel" }),
    reword: editClaim,
  };
  const toEvidence = requestButton(t("report.checkEvidence"), onHint.evidence, { class: "primary" });
  const toPanel = requestButton("", onHint.review);
  // Both name a depth, since `auto` could start the panel.
  const toEveryClaim = requestButton(t("report.checkEveryClaim"), () =>
    recheck({ every_claim: true, depth: "evidence", persuasion: Boolean(check.persuasion) }),
  );
  const toWording = requestButton(t("report.showPersuasion"), () =>
    recheck({ persuasion: true, depth: wasOnlyScreened(check) ? "screen" : "evidence" }),
  );
  const again = requestButton(t("report.checkAgain"), onHint.retry);

  const [title, origin, hints] = [h("div"), h("div"), h("section", { class: "hints" })];
  const [corrected, earlier] = [h("section", { class: "correction" }), h("section", { class: "history" })];
  const verdict = h("div", { class: "verdict", role: "status" });
  const [reasons, claim, evidence, panel, about] = [h("div"), h("section"), h("div"), h("section"), h("div")];
  const [others, image, background, persuasion] = [h("section"), h("section"), h("section"), h("section")];
  const [footage, factChecks, copies] = [h("section"), h("section"), h("section")];
  const [sentences, headline, credentials] = [h("section"), h("section"), h("section")];
  /** @param {number} seconds */
  const seek = (seconds) => attempt(actions.seek(check, seconds));
  const timeline = mountTimeline(seek, (number) => show.sentences.open(number));
  /** @param {Event} event */
  const played = ({ target }) => target instanceof HTMLMediaElement && timeline.playing(target.currentTime);
  root.addEventListener("timeupdate", played, true);
  const controls = h(
    "p",
    { class: "actions" },
    draftEditor.opener,
    toEvidence,
    toEveryClaim,
    toPanel,
    toWording,
    again,
    editor.opener,
    rating.opener,
    correction.opener,
  );
  fill(root, title, verdict, reasons, ruled, origin, credentials, factChecks, copies, claim, hints);
  root.append(controls, draftEditor.form, editor.form, rating.form, correction.form, notice, corrected);
  root.append(sentences, footage, headline, evidence, others, image, persuasion, panel, background, earlier, about);

  const show = {
    title: slot(title, drawTitle),
    origin: slot(origin, drawOrigin),
    hints: slot(hints, (/** @type {Parameters<typeof drawHints>[0]} */ offer) => drawHints(offer, onHint)),
    correction: slot(corrected, drawCorrection),
    history: slot(earlier, (/** @type {CheckSummary[]} */ others) => drawHistory(others, actions.open)),
    verdict: slot(verdict, (/** @type {ReturnType<typeof lookOf>} */ look) => [chip(look)]),
    reasons: slot(reasons, drawReasons),
    ruling: slot(ruled, drawRuling),
    factChecks: slot(factChecks, drawFactChecks),
    copies: slot(copies, drawCopies),
    claim: slot(claim, drawClaim),
    sentences: mountSentences(sentences, timeline.element, seek),
    credentials: slot(credentials, drawCredentials),
    headline: slot(headline, drawHeadline),
    footage: slot(footage, (/** @type {Check["footage"]} */ found) => drawFootage(found, seek)),
    evidence: slot(evidence, drawEvidence),
    others: slot(others, drawOtherClaims),
    image: slot(image, drawImage),
    background: slot(background, drawBackground),
    panel: slot(panel, drawPanel),
    persuasion: slot(persuasion, drawPersuasion),
    about: slot(about, drawAbout),
  };

  function draw() {
    const { basis, source, screen, checked_at } = check;
    const subject = { name: nameOf(check), url: check.url ?? "", own: check.own_claim ?? "" };
    show.title(subject);
    show.origin(subject);
    show.verdict(lookOf(check));
    // How the page reads is no reason for a verdict on the reader's sentence.
    const isOfThePage = subject.own && wasOnlyScreened(check) && !check.claim;
    const { justification, confidence } = isOfThePage ? { justification: "", confidence: 0 } : check;
    const changed = check.changed_from ? [t("report.changed", { before: named("opinion", check.changed_from) })] : [];
    show.ruling(check.ruling || rulings.length ? [check, rulings] : null);
    show.reasons({
      justification,
      confidence: check.ruling ? 0 : confidence,
      madeOn: check.claim?.made_on ?? "",
      warnings: [...changed, ...warningsOf(check)],
    });
    const offered = hintsFor(check, setup).filter((hint) => actions.openSetup || onHint[hint] !== openSetup);
    show.hints({
      hints: offered,
      searched: check.evidence ? (check.searched ?? []) : null,
      obstacle: check.own_evidence_only ? "" : obstacleIn(setup),
      review: reviewLabel(setup),
    });
    show.correction(savedCorrection());
    show.history(history.filter(({ id }) => id !== check.id));
    show.factChecks(check.fact_checks ?? []);
    show.copies(check.copies ?? []);
    const hasSentences = Boolean(check.sentences?.length);
    const hasBody = check.sentences?.[0]?.field !== "title" && hasSentences;
    const hasHeadline = hasBody && check.claim?.origin !== "speech";
    show.claim(hasBody || subject.own || check.claim?.text === subject.name ? undefined : check.claim?.text);
    show.credentials(check.credentials ?? null);
    timeline.show((check.sentences ?? []).map(marked));
    show.sentences.show(check.sentences ?? [], (hasHeadline && check.claim && check.evidence?.verdict) || null);
    show.headline(
      hasHeadline && check.claim && check.evidence ? [check.claim.text, stateOfWeighed(check.evidence)] : null,
    );
    show.footage(check.footage);
    show.evidence(asJudged({ ...check, ...check.machine }));
    show.others(check.other_claims ?? []);
    show.image(check.image);
    show.background(check.evidence?.triples ?? []);
    show.panel({ panel: check.panel, final: check.final, verdict: check.verdict });
    show.persuasion(check.persuasion);
    const isWarnedOf = check.warnings?.some(({ code }) => code === screen?.abstention?.code);
    show.about({
      source,
      screen: check.kind === "video" || subject.own || isWarnedOf ? null : screen,
      basis,
      checked_at,
    });
    const done = check.status !== "running";
    const { coverage } = check;
    const hasUnchecked = coverage ? coverage.checked < coverage.claims : wasOnlyScreened(check);
    toEvidence.hidden = !done || !wasOnlyScreened(check) || offered.length > 0;
    toEveryClaim.hidden = !done || hasSentences || !hasUnchecked;
    toPanel.hidden = !done || !canBeReviewed(check, setup) || offered.includes("review");
    toPanel.textContent = reviewLabel(setup);
    [draftEditor.opener.hidden, editor.opener.hidden] = [!check.draft, Boolean(check.draft)];
    rating.opener.hidden = !(actions.rule && setup?.may_rule);
    correction.opener.hidden = Boolean(check.ruling) && !rating.opener.hidden;
    again.hidden = offered.includes("retry");
    toWording.hidden = !done || Boolean(check.persuasion);
  }

  /** The report stands without these, so a failure to get them is not shown. */
  async function askAround() {
    const asked = check;
    const [newSetup, newHistory] = await Promise.all([
      actions.setup?.().catch(() => undefined),
      actions.history?.(asked).catch(() => undefined),
    ]);
    const newRulings = newSetup?.may_rule ? await actions.rulings?.(asked).catch(() => undefined) : [];
    if (asked.id !== check.id) return;
    rulings = newRulings ?? [];
    [setup, history] = [newSetup ?? setup, newHistory ?? history];
    draw();
  }

  // The reader may come back from changing the setup in another tab.
  document.addEventListener("visibilitychange", () => check && !document.hidden && askAround());
  return (/** @type {Check} */ next) => {
    const isNew = next.id !== check?.id;
    if (isNew) [history, rulings, justSaved, notice.textContent] = [[], [], null, ""];
    check = next;
    draw();
    if (isNew) askAround();
  };
}

/** A verdict stands under what it is about. @param {{ name: string, url: string, own: string }} subject */
function drawTitle({ name, url, own }) {
  if (!own) return [h("h1", { dir: "auto" }, link(url, name))];
  return [h("p", { class: "quiet kicker" }, t("report.ownClaim")), h("h1", { dir: "auto" }, own)];
}

/** @param {{ name: string, url: string, own: string }} subject */
function drawOrigin({ name, url, own }) {
  return own && own !== name ? [h("p", { class: "quiet" }, t("report.notAbout"), " ", link(url, name))] : [];
}

/** @param {{ justification: string, confidence: number, madeOn: string, warnings: string[] }} reasons */
function drawReasons({ justification, confidence, madeOn, warnings }) {
  return [
    h("p", {}, ...withCitations(justification)),
    confidence > 0 && h("p", { class: "quiet" }, t("report.confidence", { confidence })),
    madeOn && h("p", { class: "quiet" }, t("report.madeOn", { date: day(madeOn) })),
    ...warnings.map((message) => h("p", { class: "warning" }, message)),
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
