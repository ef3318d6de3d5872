// What each of the reader's actions does to a tab.

import type { CheckRequest, Feedback, Recheck } from "@web/types.js";
import { browser } from "wxt/browser";
import { isSameThing } from "../identity";
import { isRunning, stoppedAtScreen } from "../look";
import { ignore, pageIn, problemOf, type Slot, type TabState, type Target } from "../messages";
import { connect, readSettings } from "../settings";
import { isAutomatic } from "../sites";
import { begin } from "./checks";
import { onToolbar } from "./display";
import { recall } from "./left-behind";
import { enter, read } from "./page";
import { stateOf, statesOf, update } from "./tabs";

const DOUBLE_CLICK_MS = 500;
const underway = new Set<string>();
const lastClicks = new Map<number, number>();

type Options = { automatic?: boolean; how?: CheckRequest };

/** Asking for something again while it is being done, as a double click does, does nothing. */
async function once(what: unknown[], act: () => Promise<void>): Promise<void> {
  const key = JSON.stringify(what);
  if (underway.has(key)) return;
  underway.add(key);
  await act().finally(() => underway.delete(key));
}

export function checkTarget(tabId: number, target: Target, options: Options = {}): Promise<void> {
  const act = () => readAndSend(tabId, target, options);
  return options.automatic ? act() : once([tabId, target, options], act);
}

async function readAndSend(tabId: number, target: Target, { automatic = false, how }: Options): Promise<void> {
  if (!(await enter(tabId))) return onToolbar(tabId, "–", browser.i18n.getMessage("closedPage"));
  const reading = await read(tabId, target, automatic).catch(ignore);
  // Reading can take seconds, in which the site may have been taken off the list.
  if (!reading || (automatic && !(await isAutomatic(reading.identity.address)))) return;
  const { slot, identity, problem } = reading;
  const request = reading.request && { ...reading.request, ...how };
  const wantsEvidence = !automatic && !how?.depth;
  const isChecked = (present?: TabState) =>
    Boolean(present && !present.problem && isSameThing(present.identity, identity));
  // A reload may have taken our access to the page, and with it the marks of every claim.
  const earlier = how ? [] : [...(await statesOf(tabId)), ...(await recall(tabId, identity.address))];
  const marked = earlier.find(
    (one) => one.slot === "article" && one.check?.sentences?.length && isSameThing(one.identity, identity),
  );
  const fields = marked ?? { slot, identity, target, automatic, problem, request, wantsEvidence };
  await begin(tabId, { ...fields, standing: "same" }, (present) => automatic && isChecked(present));
  if (!automatic) pageIn(tabId)("showPanel", { slot, when: "if-badge-unseen" }).catch(ignore);
}

/** The check of what the page mainly shows, if it has one. */
export async function mainCheck(tabId: number): Promise<TabState | undefined> {
  const slot = await pageIn(tabId)("badged").catch(ignore);
  const state = slot && (await stateOf(tabId, slot));
  return state?.problem ? undefined : state;
}

/** The first click checks the page, and later ones show and hide its report. */
export async function clickIcon(tabId: number): Promise<void> {
  if (Date.now() - (lastClicks.get(tabId) ?? 0) < DOUBLE_CLICK_MS) return;
  lastClicks.set(tabId, Date.now());
  const state = await mainCheck(tabId);
  if (!state || (state.automatic && isRunning(state))) return checkTarget(tabId, { type: "page" });
  const goesOn = state.automatic && state.check && stoppedAtScreen(state.check);
  if (goesOn) await begin(tabId, { ...state, automatic: false, wantsEvidence: true });
  else await update(tabId, state, { automatic: false });
  await pageIn(tabId)("showPanel", { slot: state.slot, when: goesOn ? "if-badge-unseen" : "toggle" });
}

export async function retry(tabId: number, slot: Slot): Promise<void> {
  const state = await stateOf(tabId, slot);
  if (!state) return;
  if (state.standing === "edited" || state.problem?.code === "not_found") return startOver(tabId, state);
  if (state.pending) return recheck(tabId, slot, state.pending);
  if (state.check || state.request) return begin(tabId, { ...state, automatic: false, problem: undefined });
  return startOver(tabId, state);
}

export function recheck(tabId: number, slot: Slot, changes: Recheck): Promise<void> {
  return once([tabId, slot, changes], async () => {
    const state = await stateOf(tabId, slot);
    if (!state?.check) return;
    // The video may have moved on since its frames were taken.
    if (slot === "video" && !Object.keys(changes).length) return startOver(tabId, state, { refresh: true });
    await recheckOnServer(tabId, state, state.check.id, changes);
  });
}

export async function saveFeedback(tabId: number, slot: Slot, feedback: Feedback): Promise<void> {
  const state = await stateOf(tabId, slot);
  if (state?.check) await (await connect()).feedback(state.check.id, feedback);
}

async function recheckOnServer(tabId: number, earlier: TabState, id: string, changes: Recheck): Promise<void> {
  const state = changes.claim ? ownClaim(earlier, changes.claim) : earlier;
  try {
    const check = await (await connect()).recheck(id, { private: !(await readSettings()).searchOutside, ...changes });
    const next = { check, automatic: false, wantsEvidence: false, problem: undefined, pending: undefined };
    if ((await stateOf(tabId, earlier.slot))?.attempt !== earlier.attempt) return;
    await begin(tabId, { ...state, ...next });
  } catch (error) {
    const problem = problemOf(error);
    if (problem.code === "key_required") return void (await update(tabId, earlier, { problem, pending: changes }));
    if (problem.code !== "not_found") throw error;
    // It was deleted, or was made before the server had keys.
    const { claim: _, ...how } = changes;
    await startOver(tabId, state, how as CheckRequest);
  }
  if (changes.claim) await pageIn(tabId)("showPanel", { slot: "part", when: "always" });
}

/** The reader's own sentence is a part, so it leaves the page's badge as it is. */
function ownClaim(state: TabState, text: string): TabState {
  const request = { kind: "claim" as const, title: text, url: state.check?.url, image: state.request?.image };
  return {
    ...state,
    slot: "part",
    identity: { address: state.identity.address },
    target: { type: "claim", text },
    request,
  };
}

/** A new check of the same thing, with no help from the one on the server. */
function startOver(tabId: number, state: TabState, how?: CheckRequest): Promise<void> {
  const { slot, identity, target, request } = state;
  if (slot === "video") return checkTarget(tabId, { type: "video", checked: identity }, { how });
  if (slot === "article") return checkTarget(tabId, target.type === "article" ? target : { type: "article" }, { how });
  if (!request) return checkTarget(tabId, target, { how });
  return begin(tabId, { slot, identity, target, standing: "same", automatic: false, request: { ...request, ...how } });
}
