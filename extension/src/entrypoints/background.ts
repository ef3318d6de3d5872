import { browser } from "wxt/browser";
import { defineBackground } from "wxt/utils/define-background";
import { checkTarget, clickIcon, recheck, retry, saveFeedback } from "../background/actions";
import { resumeAll } from "../background/checks";
import { cancelMatch, match } from "../background/feed";
import { createMenus, menuClicked, tickSite } from "../background/menus";
import {
  adEnded,
  checkUnasked,
  dismiss,
  pageChanged,
  sitesChanged,
  standingChanged,
  tabClosed,
} from "../background/navigation";
import { styleMarks } from "../background/page";
import { stateOf } from "../background/tabs";
import { answer, pageIn, type WorkerMessages } from "../messages";
import { connect } from "../settings";

export default defineBackground(() => {
  browser.runtime.onInstalled.addListener(({ reason }) => {
    createMenus();
    if (reason === "install") browser.runtime.openOptionsPage();
  });
  browser.action.onClicked.addListener((tab) => tab.id !== undefined && clickIcon(tab.id));
  browser.contextMenus.onClicked.addListener(menuClicked);
  browser.tabs.onRemoved.addListener(tabClosed);
  browser.tabs.onUpdated.addListener((tabId, changed, tab) => {
    if (tab.status === "complete" && (changed.status || changed.url)) pageChanged(tabId, tab.url);
    if (tab.active && (changed.status || changed.url)) tickSite();
  });
  browser.tabs.onActivated.addListener(tickSite);
  browser.windows?.onFocusChanged.addListener(tickSite);
  browser.storage.local.onChanged.addListener(tickSite);
  browser.storage.local.onChanged.addListener((changes) => changes.automaticSites && sitesChanged());
  answer<WorkerMessages>((tabId) => ({
    // Any message starts a stopped worker, which then resumes below.
    wake: () => {},
    state: (slot) => stateOf(tabId, slot),
    retry: (slot) => retry(tabId, slot),
    checkAnyway: () => checkTarget(tabId, { type: "article", anyway: true }),
    recheck: ({ slot, changes }) => recheck(tabId, slot, changes),
    feedback: ({ slot, feedback }) => saveFeedback(tabId, slot, feedback),
    history: async (id) => (await connect()).history(id),
    setup: async () => (await connect()).setup(),
    seek: (seconds) => pageIn(tabId)("seek", seconds),
    styleMarks: () => styleMarks(tabId),
    match: ({ id, posts }) => match(tabId, id, posts),
    cancelMatch,
    dismiss: (slot) => dismiss(tabId, slot),
    videoStarted: (address) => checkUnasked(tabId, address),
    adEnded: () => adEnded(tabId),
    pageChanged: (address) => pageChanged(tabId, address),
    standingChanged: (badge) => standingChanged(tabId, badge),
    closePanel: () => pageIn(tabId)("closePanel"),
    fitFinding: (height) => pageIn(tabId)("fitFinding", height),
    closeFinding: () => pageIn(tabId)("closeFinding"),
    openOptions: () => browser.runtime.openOptionsPage(),
  }));
  resumeAll();
});
