// The source's words beside a sentence. Like the panel they are in a frame, so the site cannot read them.

import { h } from "@web/dom.js";
import { browser } from "wxt/browser";
import type { Slot } from "../messages";
import { frontParent } from "./layer";
import { isolated } from "./shadow";

const GAP_PX = 8;
const MAX_HEIGHT_PX = 360;

let open: { host: HTMLElement; frame: HTMLIFrameElement; sentence: Range | Element } | undefined;

export function openFinding(slot: Slot, number: number, sentence: Range | Element): void {
  const [src, title] = [
    `${browser.runtime.getURL("/finding.html")}#${slot}/${number}`,
    browser.i18n.getMessage("findingTitle"),
  ];
  const frame = h("iframe", { src, title, class: "finding", popover: "manual" });
  open = { host: isolated("factlight-finding", frame), frame, sentence };
  frontParent().append(open.host);
  frame.showPopover();
  placeFinding();
}

export function fitFinding(height: number): void {
  open?.frame.style.setProperty("height", `${Math.min(height, MAX_HEIGHT_PX)}px`);
  placeFinding();
}

/** Under the sentence, or over it where only that leaves room. */
export function placeFinding(): void {
  // A video's claim leaves the player as playback goes on, and what was found of it stays.
  if (!open || (open.sentence instanceof Element && !open.sentence.isConnected)) return;
  const { left, top, bottom } = open.sentence.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height, style } = open.frame;
  const goesOver = bottom + GAP_PX + height > innerHeight && top - GAP_PX - height >= 0;
  style.top = `${goesOver ? top - GAP_PX - height : bottom + GAP_PX}px`;
  style.left = `${Math.max(GAP_PX, Math.min(left, document.documentElement.clientWidth - width - GAP_PX))}px`;
}

export function isFindingOpen(): boolean {
  return open !== undefined;
}

export function closeFinding(): void {
  open?.host.remove();
  open = undefined;
}
