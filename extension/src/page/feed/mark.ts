// The quiet mark under a post.

import { h, link } from "@web/dom.js";
import { chip } from "@web/verdict.js";
import type { PostMark } from "../../messages";
import { isolated } from "../shadow";

export function createMark(marks: PostMark[]): HTMLElement {
  const shown = marks.map(({ look, url, detail }) => {
    const element = link(url, "");
    element.title = `Factlight: ${detail}`;
    element.append(chip(look));
    return element;
  });
  const host = isolated(
    "factlight-mark",
    h("div", { class: "marks", role: "note", "aria-label": "Factlight" }, ...shown),
  );
  // A click on a post opens it.
  host.addEventListener("click", (event) => event.stopPropagation());
  return host;
}

export function placeMark(host: HTMLElement, last: Element): void {
  // Reddit shows only those children of a post that name a slot.
  if (last.slot) host.slot = last.slot;
  last.after(host);
}
