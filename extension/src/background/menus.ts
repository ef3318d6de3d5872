import { type Browser, browser } from "wxt/browser";
import { ignore } from "../messages";
import { addSite, isAutomatic, removeSite, siteOf } from "../sites";
import { checkTarget } from "./actions";

const MENUS = {
  checkPage: ["page"],
  checkEveryClaim: ["page", "action"],
  checkSelection: ["selection"],
  checkImage: ["image"],
  checkVideo: ["video", "page"],
  checkPost: ["page", "link", "image", "video"],
  checkSite: ["action"],
} as const;

export async function createMenus(): Promise<void> {
  await browser.contextMenus.removeAll();
  for (const id of Object.keys(MENUS) as (keyof typeof MENUS)[]) {
    const type = id === "checkSite" ? "checkbox" : "normal";
    browser.contextMenus.create({ id, type, title: browser.i18n.getMessage(id), contexts: [...MENUS[id]] });
  }
  await tickSite();
}

/** All tabs share one menu, so its tick has to follow the tab in front. */
export async function tickSite(): Promise<void> {
  const [tab] = await browser.tabs.query({ active: true, lastFocusedWindow: true });
  await browser.contextMenus.update("checkSite", { checked: await isAutomatic(tab?.url) }).catch(ignore);
}

async function toggleSite(url: string | undefined, wasOn: boolean): Promise<void> {
  if (url?.startsWith("http")) {
    if (wasOn) await removeSite(siteOf(new URL(url)));
    else await addSite(new URL(url));
  }
  // The browser flips the tick whether or not the site was added.
  await tickSite();
}

type Click = Browser.contextMenus.OnClickData & { targetElementId?: number };

export async function menuClicked(click: Click, tab?: Browser.tabs.Tab): Promise<void> {
  if (tab?.id === undefined) return;
  switch (click.menuItemId as keyof typeof MENUS) {
    case "checkSelection":
      return checkTarget(tab.id, { type: "selection", text: click.selectionText ?? "" });
    case "checkImage":
      return checkTarget(tab.id, { type: "image", url: click.srcUrl ?? "" });
    case "checkVideo":
      return checkTarget(tab.id, { type: "video", url: click.srcUrl });
    case "checkPost":
      return checkTarget(tab.id, { type: "post", elementId: click.targetElementId });
    case "checkSite":
      return toggleSite(tab.url, Boolean(click.wasChecked));
    case "checkEveryClaim":
      return checkTarget(
        tab.id,
        { type: "page", prefersArticle: true },
        { how: { every_claim: true, depth: "evidence" } },
      );
    case "checkPage":
      return checkTarget(tab.id, { type: "page" });
  }
}
