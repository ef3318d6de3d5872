import chipStyle from "@web/chip.css?inline";
import { h } from "@web/dom.js";
import badgeStyle from "./badge.css?inline";

/** An element whose contents the page's styles cannot reach. */
export function isolated(name: string, ...children: Node[]): HTMLElement {
  // One may be left from before the extension was updated.
  document.querySelector(name)?.remove();
  const host = document.createElement(name);
  host.attachShadow({ mode: "open" }).append(h("style", {}, chipStyle, badgeStyle), ...children);
  return host;
}
