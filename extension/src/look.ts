import type { Check } from "@web/types.js";
import { type Look as CheckLook, look, lookOf, type StateName } from "@web/verdict.js";
import { browser } from "wxt/browser";
import type { TabState } from "./messages";

const SHARED_PROBLEMS = [
  "not_an_article",
  "no_post",
  "no_image",
  "no_video",
  "protected_video",
  "ad_playing",
  "unreachable",
  "key_required",
  "not_paired",
];
// The states that only a tab can be in.
const OWN_SIGNS = { edited: "↻", not_found: "–", front_page: "–", private_page: "–" };

export type OwnState = keyof typeof OWN_SIGNS;
export type Look = Omit<CheckLook, "name" | "sign"> & { name: StateName | OwnState; sign: string };

export function isOwnState(name: string): name is OwnState {
  return Object.hasOwn(OWN_SIGNS, name);
}

export function lookOfTab(state: TabState): Look {
  const { check, problem, standing } = state;
  const code = standing === "edited" ? standing : problem?.code;
  if (code === undefined) return check ? lookOfCheck(check, isRunning(state)) : look("checking");
  if (!isOwnState(code)) return look(SHARED_PROBLEMS.includes(code) ? (code as StateName) : "failed");
  const label = browser.i18n.getMessage(`state_${code}`);
  return { name: code, sign: OWN_SIGNS[code], tone: "plain", label, progress: "" };
}

/** In the page a part's badge says what it is about, so that it is not taken for the article's. */
export function lookInPage(state: TabState): Look {
  const shown = lookOfTab(state);
  const { type } = state.target;
  if (type === "page" || type === "article" || type === "video") return shown;
  return { ...shown, label: browser.i18n.getMessage(`about_${type}`, shown.label) };
}

export function isRunning({ check, problem, wantsEvidence }: TabState): boolean {
  return !problem && (!check || check.status === "running" || Boolean(wantsEvidence && stoppedAtScreen(check)));
}

export function stoppedAtScreen({ status, basis, verdict, evidence, coverage }: Check): boolean {
  return status === "done" && basis === "screen" && verdict !== "uncertain" && !evidence && !coverage;
}

/** With "warn only" these are all that an automatic check shows. Silence must not hide that nothing is checked. */
export function needsAttention({ name, tone }: Look): boolean {
  return tone === "caution" || tone === "bad" || ["unreachable", "key_required", "not_paired", "failed"].includes(name);
}

function lookOfCheck(check: Check, running: boolean): Look {
  const shown = lookOf(running && !check.stage ? { ...check, stage: "evidence" } : check);
  if (shown.name !== "unverified" || !check.screen?.sure) return shown;
  // Finding no evidence takes nothing from what the screen has said.
  const readsFake = check.screen.verdict === "fake";
  const { sign, tone } = readsFake ? look("reads_fake") : shown;
  return { ...shown, sign, tone, progress: browser.i18n.getMessage(readsFake ? "alsoReadsFake" : "alsoReadsReal") };
}
