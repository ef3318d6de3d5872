import { browser } from "wxt/browser";
import { defineBackground } from "wxt/utils/define-background";
import { clickIcon, pageChanged, recheck, retry, tabClosed } from "../background/actions";
import { resumeAll } from "../background/checks";
import { createMenus, menuClicked } from "../background/menus";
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
  });
  answer<WorkerMessages>((tabId) => ({
    // Any message starts a stopped worker, which then resumes below.
    wake: () => {},
    state: () => stateOf(tabId),
    retry: async () => void retry(tabId),
    recheck: (changes) => recheck(tabId, changes),
    feedback: async ({ id, feedback }) => (await connect()).feedback(id, feedback),
    seek: (seconds) => pageIn(tabId)("seek", seconds),
    videoChanged: (address) => void pageChanged(tabId, address),
    closePanel: () => pageIn(tabId)("showPanel", "never"),
    fitFinding: (height) => pageIn(tabId)("fitFinding", height),
    closeFinding: () => pageIn(tabId)("closeFinding"),
    openOptions: () => browser.runtime.openOptionsPage(),
  }));
  resumeAll();
});
