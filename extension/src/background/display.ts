// Shows a tab's state on the toolbar icon, in the page and in the panel.

import { markOf } from "@web/sentences.js";
import { browser } from "wxt/browser";
import { isRunning, lookOfTab } from "../look";
import { ignore, pageIn, panelIn, type TabState } from "../messages";
import { readSettings } from "../settings";

const COLOURS = { plain: "#596171", calm: "#1f55b5", caution: "#9a5b00", good: "#17703d", bad: "#b52424" };

export async function display(tabId: number, state: TabState | undefined): Promise<void> {
  if (!state) return onToolbar(tabId, "", browser.i18n.getMessage("checkPage"));
  const look = lookOfTab(state);
  const warns = look.tone === "caution" || look.tone === "bad";
  const hidden = state.automatic && !warns && (await readSettings()).warnOnly;
  // Not awaited: a page that is busy must not hold up other tabs.
  pageIn(tabId)("showBadge", {
    pageUrl: state.pageUrl,
    look,
    headline: state.target === "page" ? (state.check?.title ?? state.request?.title ?? "") : null,
    isVideo: state.target === "video",
    running: isRunning(state),
    spans: state.check?.persuasion?.spans ?? [],
    sentences: (state.check?.sentences ?? []).map((sentence) => ({ text: sentence.text, mark: markOf(sentence) })),
    hidden: hidden || (state.automatic && look.name === "not_an_article"),
  }).catch(ignore);
  panelIn(tabId)("stateChanged", state).catch(ignore);
  await onToolbar(tabId, hidden ? "" : look.sign, `Factlight: ${look.label} ${look.progress}`.trim(), look.tone);
}

export async function onToolbar(tabId: number, text: string, title: string, tone: keyof typeof COLOURS = "plain") {
  await Promise.all([
    browser.action.setBadgeText({ tabId, text }),
    browser.action.setBadgeBackgroundColor({ tabId, color: COLOURS[tone] }),
    browser.action.setBadgeTextColor({ tabId, color: "#ffffff" }),
    browser.action.setTitle({ tabId, title }),
  ]).catch(ignore);
}
