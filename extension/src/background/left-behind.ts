// The checks of the pages that a tab has left, for when the reader goes back. Only their ids are kept.

import type { Check } from "@web/types.js";
import { browser } from "wxt/browser";
import { isSamePlace } from "../identity";
import { ignore, type TabState } from "../messages";
import { connect } from "../settings";

const MAX_KEPT = 20;

type Kept = Pick<TabState, "slot" | "identity" | "target" | "automatic"> & { id: string };

const keyOf = (tabId: number) => `${tabId} left`;

async function keptFor(tabId: number): Promise<Kept[]> {
  return (await browser.storage.session.get<Record<string, Kept[]>>(keyOf(tabId)))[keyOf(tabId)] ?? [];
}

export async function remember(tabId: number, state: TabState): Promise<void> {
  const { slot, identity, target, automatic, check } = state;
  if (!check || slot === "part") return;
  const others = (await keptFor(tabId)).filter(
    (kept) => kept.slot !== slot || !isSamePlace(kept.identity.address, identity.address),
  );
  const kept = [...others, { slot, identity, target, automatic, id: check.id }];
  await browser.storage.session.set({ [keyOf(tabId)]: kept.slice(-MAX_KEPT) });
}

/** Those that the server still has. */
export async function recall(tabId: number, address: string): Promise<Omit<TabState, "attempt">[]> {
  const states = [];
  for (const { id, ...kept } of await keptFor(tabId)) {
    const check = isSamePlace(kept.identity.address, address) && (await stored(id).catch(ignore));
    if (check) states.push({ ...kept, check, standing: "same" as const });
  }
  return states;
}

async function stored(id: string): Promise<Check | undefined> {
  for await (const check of (await connect()).follow(id)) return check;
}

export function forget(tabId: number): Promise<void> {
  return browser.storage.session.remove(keyOf(tabId));
}
