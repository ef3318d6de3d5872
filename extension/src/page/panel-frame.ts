// The panel is a page of the extension's own, in a frame, so the site can neither read it nor press its buttons.

import { h } from "@web/dom.js";
import { browser } from "wxt/browser";
import type { Slot } from "../messages";
import { frontParent } from "./layer";
import { isolated } from "./shadow";

let open: { host: HTMLElement; slot: Slot } | undefined;

/** Whose report is on show. */
export function openSlot(): Slot | undefined {
  return open?.host.isConnected ? open.slot : undefined;
}

export function openPanel(slot: Slot): void {
  if (openSlot() === slot) return;
  closePanel();
  const title = browser.i18n.getMessage("panelTitle");
  const frame = h("iframe", { src: `${browser.runtime.getURL("/panel.html")}#${slot}`, title, popover: "manual" });
  frame.addEventListener("load", () => frame.focus());
  open = { host: isolated("factlight-panel", frame), slot };
  frontParent().append(open.host);
  // A popover lies above all else that the page shows.
  frame.showPopover();
}

export function closePanel(): void {
  open?.host.remove();
}
