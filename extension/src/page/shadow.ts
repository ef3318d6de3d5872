import chipStyle from "@web/chip.css?inline";
import { h } from "@web/dom.js";
import badgeStyle from "./badge.css?inline";

/** An element whose contents the page's styles cannot reach. */
export function isolated(name: string, ...children: Node[]): HTMLElement {
  const host = document.createElement(name);
  host.attachShadow({ mode: "open" }).append(h("style", {}, chipStyle, badgeStyle), ...children);
  return host;
}

/** Those of the script that ran here before the extension was updated. */
export function removeLeftovers(): void {
  const names = ["badge", "panel", "finding", "mark", "timeline"].map((name) => `factlight-${name}`);
  for (const host of document.querySelectorAll(names.join())) host.remove();
}
