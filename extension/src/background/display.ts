// Shows a tab's checks on the toolbar icon, in the page and in the panel.

import { marked } from "@web/sentences.js";
import { browser } from "wxt/browser";
import { isRunning, lookInPage, lookOfTab, needsAttention } from "../look";
import { ignore, pageIn, panelIn, type Slot, type TabState } from "../messages";
import { readSettings } from "../settings";

const COLOURS = { plain: "#596171", calm: "#1f55b5", caution: "#9a5b00", good: "#17703d", bad: "#b52424" };
const NOT_SENT = ["not_an_article", "front_page", "private_page"];

/** `states` are all the tab's, of which the one in `slot` has changed. */
export async function display(tabId: number, slot: Slot, states: TabState[]): Promise<void> {
  const warnOnly = states.some(({ automatic }) => automatic) && (await readSettings()).warnOnly;
  const isHidden = (state: TabState) => {
    const look = lookOfTab(state);
    const isQuiet = NOT_SENT.includes(look.name) || (warnOnly && !needsAttention(look));
    return state.standing === "absent" || (state.automatic && isQuiet);
  };
  const state = states.find((one) => one.slot === slot);
  // Nothing here is awaited: a page that is busy must not hold up other tabs, nor the toolbar a check.
  if (state) inPage(tabId, state, isHidden(state));
  else pageIn(tabId)("removeBadge", slot).catch(ignore);

  // The icon speaks for the whole page, which a part does not.
  const shown = states.filter((one) => !isHidden(one));
  const whole = shown.find((one) => one.slot === "article") ?? shown.find((one) => one.slot === "video");
  const look = whole && lookOfTab(whole);
  if (look) onToolbar(tabId, look.sign, `Factlight: ${look.label} ${look.progress}`.trim(), look.tone);
  else onToolbar(tabId, "", browser.i18n.getMessage("checkPage"));
}

function inPage(tabId: number, state: TabState, hidden: boolean): void {
  const { attempt, slot, identity, standing } = state;
  const check = standing === "same" ? state.check : undefined;
  pageIn(tabId)("showBadge", {
    attempt,
    slot,
    identity,
    standing,
    hidden,
    isMain: state.target.type === "page",
    look: lookInPage(state),
    running: isRunning(state),
    spans: check?.persuasion?.spans ?? [],
    sentences: (check?.sentences ?? []).map(marked),
  }).catch(ignore);
  panelIn(tabId)("stateChanged", state).catch(ignore);
}

export async function onToolbar(tabId: number, text: string, title: string, tone: keyof typeof COLOURS = "plain") {
  await Promise.all([
    browser.action.setBadgeText({ tabId, text }),
    browser.action.setBadgeBackgroundColor({ tabId, color: COLOURS[tone] }),
    browser.action.setBadgeTextColor({ tabId, color: "#ffffff" }),
    browser.action.setTitle({ tabId, title }),
  ]).catch(ignore);
}
