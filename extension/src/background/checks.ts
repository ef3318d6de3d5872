// Sends a tab's request and follows the check. All calls to the server are made here: to a browser, a page's script
// counts as the page, which may not reach this machine.

import type { Check } from "@web/types.js";
import { browser } from "wxt/browser";
import { isRunning } from "../look";
import { ignore, problemOf, type TabState } from "../messages";
import { connect, readSettings } from "../settings";
import { allStates, change, update } from "./tabs";

const KEEP_AWAKE_MS = 20_000;
const followed = new Set<string>();

/** Gives the tab a new attempt, in place of any earlier one. */
export async function begin(tabId: number, fields: Omit<TabState, "attempt">): Promise<void> {
  const state = { ...fields, attempt: crypto.randomUUID() };
  const replaced = await change(tabId, () => state);
  if (isRunning(state)) await carryOn(tabId, state, replaced?.check);
  else await cancel(replaced?.check);
}

/** Takes up what a stopped worker left. */
export async function resumeAll(): Promise<void> {
  for (const [tabId, state] of await allStates()) if (isRunning(state)) carryOn(tabId, state);
}

/** Stops a job, unless a tab still waits for it: the server merges identical checks. */
export async function cancel(check: Check | undefined): Promise<void> {
  if (check?.status !== "running") return;
  if ((await allStates()).some(([, state]) => state.check?.id === check.id)) return;
  await (await connect()).delete(check.id).catch(ignore);
}

async function carryOn(tabId: number, state: TabState, replaced?: Check): Promise<void> {
  const { attempt } = state;
  if (followed.has(attempt)) return;
  followed.add(attempt);
  // Bytes arriving on a stream do not count as activity; a call to the browser does.
  const keepAwake = setInterval(() => browser.runtime.getPlatformInfo(), KEEP_AWAKE_MS);
  try {
    const api = await connect();
    const { searchOutside } = await readSettings();
    const check =
      state.check ?? (await api.check({ ...state.request, private: !searchOutside, background: state.automatic }));
    const wanted = await update(tabId, attempt, { check, request: undefined });
    await cancel(replaced);
    if (!wanted) return await cancel(check);
    if (check.status !== "running") return;
    for await (const next of api.follow(check.id)) if (!(await update(tabId, attempt, { check: next }))) return;
  } catch (error) {
    await update(tabId, attempt, { problem: problemOf(error) });
  } finally {
    clearInterval(keepAwake);
    followed.delete(attempt);
  }
}
