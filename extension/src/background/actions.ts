// What each of the reader's actions, and each change of page, does to a tab.

import type { Recheck } from "@web/types.js";
import { browser } from "wxt/browser";
import { isRunning } from "../look";
import { ignore, pageIn, type Target } from "../messages";
import { connect, readSettings } from "../settings";
import { isAutomatic } from "../sites";
import { begin, cancel } from "./checks";
import { display, onToolbar } from "./display";
import { enter, read } from "./page";
import { change, stateOf } from "./tabs";

export async function checkTarget(tabId: number, target: Target, { automatic = false, refresh = false } = {}) {
  if (!(await enter(tabId))) return onToolbar(tabId, "–", browser.i18n.getMessage("closedPage"));
  const reading = await read(tabId, target, automatic).catch(ignore);
  if (!reading) return;
  const { pageUrl, request, problem, isVideo } = reading;
  // A click that came while the page was being read goes ahead.
  if (automatic && (await stateOf(tabId))?.pageUrl === pageUrl) return;
  if (!automatic) pageIn(tabId)("showPanel", "if-badge-unseen").catch(ignore);
  const type = isVideo ? "video" : target.type;
  const everyClaim = target.type === "page" && target.everyClaim;
  const how = { refresh, ...(everyClaim && { every_claim: true, depth: "evidence" as const }) };
  await begin(tabId, {
    pageUrl,
    target: type,
    automatic,
    everyClaim,
    problem,
    request: request && { ...request, ...how },
  });
}

/** The first click checks the page, and later ones show and hide the panel. */
export async function clickIcon(tabId: number): Promise<void> {
  const [pageUrl, state] = await Promise.all([enter(tabId), stateOf(tabId)]);
  const stands = state && ["page", "video"].includes(state.target) && state.pageUrl === pageUrl && !state.problem;
  if (!stands || (state.automatic && isRunning(state))) return checkTarget(tabId, { type: "page" });
  await change(tabId, (latest) => latest && { ...latest, automatic: false });
  await pageIn(tabId)("showPanel", "toggle");
}

export async function retry(tabId: number): Promise<void> {
  const state = await stateOf(tabId);
  if (state?.target === "page") return checkTarget(tabId, { type: "page", everyClaim: state.everyClaim });
  if (state?.target === "video") {
    await change(tabId, () => undefined);
    return checkTarget(tabId, { type: "video" }, { automatic: state.automatic });
  }
  if (state?.request || state?.check) return begin(tabId, { ...state, problem: undefined });
}

export async function recheck(tabId: number, changes: Recheck): Promise<void> {
  const state = await stateOf(tabId);
  if (!state?.check) return;
  // The article may have been edited since, so a plain "Check again" reads it anew.
  if (state.target === "page" && state.check.basis === "screen" && !Object.keys(changes).length) {
    return checkTarget(tabId, { type: "page", everyClaim: state.everyClaim }, { refresh: true });
  }
  const { searchOutside } = await readSettings();
  const check = await (await connect()).recheck(state.check.id, { ...changes, private: !searchOutside });
  if ((await stateOf(tabId))?.attempt !== state.attempt) return cancel(check);
  begin(tabId, {
    ...state,
    automatic: false,
    everyClaim: changes.every_claim ?? state.everyClaim,
    problem: undefined,
    check,
  });
}

/** After a reload the badge comes back. After a move to another page, it goes. */
export async function pageChanged(tabId: number, url: string | undefined): Promise<void> {
  const [state, automatic] = await Promise.all([stateOf(tabId), isAutomatic(url)]);
  if (!state && !automatic) return;
  const pageUrl = await enter(tabId);
  if (state && state.pageUrl === pageUrl) return display(tabId, await stateOf(tabId));
  await change(tabId, (latest) => (latest?.attempt === state?.attempt ? undefined : latest));
  // A check that the reader asked for runs on, and is listed on the server's page.
  if (state?.automatic) await cancel(state.check);
  if (automatic) await checkTarget(tabId, { type: "page" }, { automatic });
}

export async function tabClosed(tabId: number): Promise<void> {
  await cancel((await change(tabId, () => undefined))?.check);
}
