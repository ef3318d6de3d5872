// The badge beside the headline, or on the corner of a player.

import { button, fill, h } from "@web/dom.js";
import { chip } from "@web/verdict.js";
import { browser } from "wxt/browser";
import type { Badge, Slot } from "../messages";
import { findHeadline } from "./article";
import { bringToFront, pinOver } from "./layer";
import { isolated } from "./shadow";

export function createBadge(slot: Slot, onClick: () => void, onDismiss: () => void) {
  const control = button("", onClick, { "aria-haspopup": "dialog" });
  const announcement = h("span", { role: "status" });
  const cross = button("×", onDismiss, { class: "dismiss", "aria-label": browser.i18n.getMessage("dismiss") });
  const host = isolated("factlight-badge", control, announcement, ...(slot === "part" ? [cross] : []));
  host.dataset.slot = slot;
  // The headline may sit in a card that is itself a link.
  host.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  return {
    show({ look, identity }: Badge, video?: HTMLVideoElement): void {
      const words = `${look.label} ${look.progress}`.trim();
      if (announcement.textContent !== words) {
        fill(control, chip(look));
        control.setAttribute("aria-label", browser.i18n.getMessage("badgeLabel", words));
        announcement.textContent = words;
        host.dataset.state = look.name;
      }
      if (video) {
        host.toggleAttribute("floating", false);
        pinOver(host, video);
      } else if (!host.isConnected) place(host, slot === "article" ? (identity.article?.title ?? "") : null);
      if (host.hasAttribute("floating")) bringToFront(host);
    },
    remove: (): void => host.remove(),
    focus: (): void => control.focus({ preventScroll: true }),
    isInPlaceAndInView: (): boolean => !host.hasAttribute("floating") && isInWindow(host),
  };
}

function place(host: HTMLElement, title: string | null): void {
  const headline = title === null ? undefined : findHeadline(title || document.title);
  host.toggleAttribute("floating", false);
  host.toggleAttribute("pinned", false);
  host.popover = null;
  if (headline?.parentElement) {
    // In a row or a grid, a new sibling would take a cell and shift all the others.
    const { display, flexDirection } = getComputedStyle(headline.parentElement);
    const takesCell = display.includes("grid") || (display.includes("flex") && flexDirection !== "column");
    if (takesCell) headline.append(host);
    else headline.after(host);
    if (isUsable(host, headline)) return;
  }
  host.toggleAttribute("floating", true);
}

/** Close to the headline, and not cut off by a box of fixed size. */
function isUsable(host: HTMLElement, headline: HTMLElement): boolean {
  const box = host.getBoundingClientRect();
  for (let parent = host.parentElement; parent && parent !== document.body; parent = parent.parentElement) {
    const clips = ["hidden", "clip"].includes(getComputedStyle(parent).overflowY);
    if (clips && parent.getBoundingClientRect().bottom < box.bottom - 1) return false;
  }
  return box.width >= 120 && Math.abs(box.top - headline.getBoundingClientRect().bottom) < 150;
}

function isInWindow(host: HTMLElement): boolean {
  const { top, bottom } = host.getBoundingClientRect();
  return host.isConnected && top >= 0 && bottom <= innerHeight;
}
