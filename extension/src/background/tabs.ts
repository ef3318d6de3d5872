// Each tab's state. It lives in session storage, because the browser stops the worker at will.

import { browser } from "wxt/browser";
import type { TabState } from "../messages";
import { display } from "./display";

let lastChange: Promise<unknown> = Promise.resolve();

export async function allStates(): Promise<[number, TabState][]> {
  const stored = await browser.storage.session.get<Record<string, TabState>>(null);
  return Object.entries(stored).map(([tabId, state]) => [Number(tabId), state]);
}

export async function stateOf(tabId: number): Promise<TabState | undefined> {
  return (await browser.storage.session.get<Record<string, TabState>>(String(tabId)))[tabId];
}

/** Changes run one at a time, so none is made from a stale reading. Returns the state before the change. */
export function change(tabId: number, next: (state?: TabState) => TabState | undefined) {
  const changed = lastChange.then(async () => {
    const before = await stateOf(tabId);
    const after = next(before);
    if (after === before) return before;
    await (after ? browser.storage.session.set({ [tabId]: after }) : browser.storage.session.remove(String(tabId)));
    await display(tabId, after);
    return before;
  });
  lastChange = changed.catch(console.error);
  return changed;
}

/** False if the tab has moved on to another attempt or page. */
export async function update(tabId: number, attempt: string, changes: Partial<TabState>): Promise<boolean> {
  const before = await change(tabId, (state) => (state?.attempt === attempt ? { ...state, ...changes } : state));
  return before?.attempt === attempt;
}
