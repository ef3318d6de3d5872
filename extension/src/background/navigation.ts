// What a change of page does to a tab's checks.

import { browser } from "wxt/browser";
import { isSamePlace } from "../identity";
import { type Badge, ignore, pageIn, type Slot, type TabState } from "../messages";
import { isAutomatic } from "../sites";
import { checkTarget, mainCheck } from "./actions";
import { begin, cancel } from "./checks";
import { forget, recall, remember } from "./left-behind";
import { enter } from "./page";
import { drop, stateOf, statesOf, update } from "./tabs";

/** After a reload or Back the badges come back. After a move to another page, they go. */
export async function pageChanged(tabId: number, url: string | undefined): Promise<void> {
  // The browser keeps the address from us where we have no access, but our script may still be in the page.
  const address = url ?? (await pageIn(tabId)("locate").catch(ignore));
  const isHere = ({ identity }: TabState) => address !== undefined && isSamePlace(identity.address, address);
  const states = await statesOf(tabId);
  for (const state of states.filter((one) => !isHere(one))) await leave(tabId, state);
  const staying = states.filter(isHere);
  const returning = address && !staying.length ? await recall(tabId, address) : [];
  if ((staying.length || returning.length) && (await enter(tabId))) {
    // An update with no change shows a state anew.
    for (const state of staying) await update(tabId, state, {});
    for (const state of returning) await begin(tabId, state, Boolean);
  }
  await checkUnasked(tabId, address);
}

export async function standingChanged(tabId: number, badge: Pick<Badge, "slot" | "attempt" | "standing">) {
  const state = await update(tabId, badge, { standing: badge.standing });
  if (state?.standing === "absent") await checkUnasked(tabId, state.identity.address);
}

export async function adEnded(tabId: number): Promise<void> {
  const state = await stateOf(tabId, "video");
  if (state?.problem?.code !== "ad_playing") return;
  await drop(tabId, state);
  const { automatic, identity } = state;
  if (!automatic || (await isAutomatic(identity.address))) await checkTarget(tabId, { type: "video" }, { automatic });
}

export async function tabClosed(tabId: number): Promise<void> {
  for (const state of await statesOf(tabId)) {
    await drop(tabId, state);
    await cancel(state.check);
  }
  await forget(tabId);
}

async function leave(tabId: number, state: TabState): Promise<void> {
  await drop(tabId, state);
  await remember(tabId, state);
  // A check that the reader asked for runs on, and is listed on the server's page.
  if (state.automatic) await cancel(state.check);
}

export async function dismiss(tabId: number, slot: Slot): Promise<void> {
  const state = await stateOf(tabId, slot);
  if (state) await drop(tabId, state);
}

/** A site that is turned on or off takes effect in the tabs that are open. */
export async function sitesChanged(): Promise<void> {
  for (const { id, url } of await browser.tabs.query({ discarded: false })) {
    if (id === undefined) continue;
    if (await isAutomatic(url)) checkUnasked(id, url);
    else pageIn(id)("setAutomatic", false).catch(ignore);
  }
}

export async function checkUnasked(tabId: number, address: string | undefined): Promise<void> {
  if (!(await isAutomatic(address)) || !(await enter(tabId))) return;
  await pageIn(tabId)("setAutomatic", true).catch(ignore);
  if (!(await mainCheck(tabId))) await checkTarget(tabId, { type: "page" }, { automatic: true });
}
