// Each tab's checks. They live in session storage, because the browser stops the worker at will.

import { browser } from "wxt/browser";
import { SLOTS, type Slot, type TabState } from "../messages";
import { display } from "./display";

let lastChange: Promise<unknown> = Promise.resolve();

const keyOf = (tabId: number, slot: Slot) => `${tabId} ${slot}`;

export async function allStates(): Promise<[number, TabState][]> {
  const stored = await browser.storage.session.get<Record<string, TabState>>(null);
  return Object.entries(stored).flatMap(([key, state]) => (state.slot ? [[Number.parseInt(key, 10), state]] : []));
}

export async function statesOf(tabId: number): Promise<TabState[]> {
  const stored = await browser.storage.session.get<Record<string, TabState>>(SLOTS.map((slot) => keyOf(tabId, slot)));
  return SLOTS.flatMap((slot) => stored[keyOf(tabId, slot)] ?? []);
}

export async function stateOf(tabId: number, slot: Slot): Promise<TabState | undefined> {
  return (await statesOf(tabId)).find((state) => state.slot === slot);
}

/** Changes run one at a time, so none is made from a stale reading. */
export function change(tabId: number, slot: Slot, next: (state?: TabState) => TabState | undefined) {
  const changed = lastChange.then(async () => {
    const states = await statesOf(tabId);
    const before = states.find((state) => state.slot === slot);
    const after = next(before);
    if (after === before) return { before, after };
    const key = keyOf(tabId, slot);
    await (after ? browser.storage.session.set({ [key]: after }) : browser.storage.session.remove(key));
    await display(tabId, slot, [...states.filter((state) => state !== before), ...(after ? [after] : [])]);
    return { before, after };
  });
  lastChange = changed.catch(console.error);
  return changed;
}

type Attempt = Pick<TabState, "slot" | "attempt">;

/** Gives the new state, or nothing if the tab has moved on to another attempt or page. */
export async function update(tabId: number, { slot, attempt }: Attempt, changes: Partial<TabState>) {
  const { after } = await change(tabId, slot, (state) =>
    state?.attempt === attempt ? { ...state, ...changes } : state,
  );
  return after?.attempt === attempt ? after : undefined;
}

export async function drop(tabId: number, { slot, attempt }: Attempt): Promise<void> {
  await change(tabId, slot, (state) => (state?.attempt === attempt ? undefined : state));
}
