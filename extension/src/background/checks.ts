// Sends a tab's request and follows the check. All calls to the server are made here: to a browser, a page's script
// counts as the page, which may not reach this machine.

import type { Check } from "@web/types.js";
import { browser } from "wxt/browser";
import { isRunning, stoppedAtScreen } from "../look";
import { ignore, problemOf, type TabState } from "../messages";
import { connect, readSettings } from "../settings";
import { allStates, change, update } from "./tabs";

const KEEP_AWAKE_MS = 20_000;
const followed = new Set<string>();

/** Gives the tab a new attempt, in place of the one in its slot, unless `keeps` holds for that one. */
export async function begin(
  tabId: number,
  fields: Omit<TabState, "attempt">,
  keeps: (present?: TabState) => boolean = () => false,
): Promise<void> {
  const state = { ...fields, attempt: crypto.randomUUID() };
  const { before, after } = await change(tabId, state.slot, (present) => (keeps(present) ? present : state));
  if (after !== state) return;
  if (isRunning(state)) carryOn(tabId, state, before?.check);
  else await cancel(before?.check);
}

/** Takes up what a stopped worker left. */
export async function resumeAll(): Promise<void> {
  for (const [tabId, state] of await allStates()) if (isRunning(state)) carryOn(tabId, state);
}

/** Stops a job, unless a tab still waits for it: the server merges identical checks. */
export async function cancel(check: Check | undefined): Promise<void> {
  if (check?.status !== "running") return;
  if ((await allStates()).some(([, state]) => state.check?.id === check.id)) return;
  const api = await connect();
  // Deleting it would take the item's earlier checks with it, so then it runs on.
  if ((await api.history(check.id).catch(ignore))?.length === 1) await api.delete(check.id, true).catch(ignore);
}

async function carryOn(tabId: number, state: TabState, replaced?: Check): Promise<void> {
  if (followed.has(state.attempt)) return;
  followed.add(state.attempt);
  // Bytes arriving on a stream do not count as activity; a call to the browser does.
  const keepAwake = setInterval(() => browser.runtime.getPlatformInfo(), KEEP_AWAKE_MS);
  try {
    const [api, { searchOutside }] = await Promise.all([connect(), readSettings()]);
    let check =
      state.check ?? (await api.check({ private: !searchOutside, ...state.request, background: state.automatic }));
    const wanted = await update(tabId, state, { check, request: state.slot === "part" ? state.request : undefined });
    await cancel(replaced);
    if (!wanted) return await cancel(check);
    if (state.wantsEvidence && stoppedAtScreen(check)) {
      check = await api.recheck(check.id, { depth: "evidence", private: !searchOutside });
      if (!(await update(tabId, state, { check, wantsEvidence: false }))) return;
    }
    if (check.status !== "running") return;
    for await (const next of api.follow(check.id)) {
      if (!(await update(tabId, state, { check: next, wantsEvidence: false }))) return;
    }
  } catch (error) {
    await update(tabId, state, { problem: problemOf(error) });
  } finally {
    clearInterval(keepAwake);
    followed.delete(state.attempt);
  }
}
