// The panel is a page of the extension's own, in a frame, so the site can neither read it nor press its buttons.

import { h } from "@web/dom.js";
import { browser } from "wxt/browser";
import { isolated } from "./shadow";

let host: HTMLElement | undefined;

export function isPanelOpen(): boolean {
  return host?.isConnected ?? false;
}

export function openPanel(): void {
  if (isPanelOpen()) return;
  const title = browser.i18n.getMessage("panelTitle");
  const frame = h("iframe", { src: browser.runtime.getURL("/panel.html"), title, popover: "manual" });
  frame.addEventListener("load", () => frame.focus());
  host = isolated("factlight-panel", frame);
  document.documentElement.append(host);
  // A popover lies above all else that the page shows.
  frame.showPopover();
}

export function closePanel(): void {
  host?.remove();
}
