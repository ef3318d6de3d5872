import { type Browser, browser } from "wxt/browser";
import { addSite } from "../sites";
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
    browser.contextMenus.create({ id, title: browser.i18n.getMessage(id), contexts: [...MENUS[id]] });
  }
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
      if (!tab.url?.startsWith("http") || !(await addSite(new URL(tab.url)))) return;
      return checkTarget(tab.id, { type: "page" });
    case "checkEveryClaim":
      return checkTarget(tab.id, { type: "page", everyClaim: true });
    case "checkPage":
      return checkTarget(tab.id, { type: "page" });
  }
}
