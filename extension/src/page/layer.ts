// Keeps our elements above a site's lightboxes and dialogs.

/** Beside a modal dialog or a full-screen player nothing can be clicked, so ours go inside it. */
export function frontParent(): Element {
  const modal = [...document.querySelectorAll(":modal:not(video, iframe)")].at(-1);
  return modal ?? document.documentElement;
}

/** A popover lies above all else that the page shows. */
export function bringToFront(host: HTMLElement): void {
  host.popover = "manual";
  if (host.parentElement !== frontParent()) frontParent().append(host);
  if (!host.matches(":popover-open")) host.showPopover();
}

/** Laid over the page, since players redraw and restyle all that is inside them. */
export function pinOver(host: HTMLElement, video: HTMLVideoElement): void {
  // In the page itself it has to pass under the site's menus.
  if (isInOverlay(video)) bringToFront(host);
  else if (host.parentElement !== document.documentElement || host.popover) {
    host.popover = null;
    document.documentElement.append(host);
  }
  host.toggleAttribute("pinned", true);
  const { left, top, width, height } = video.getBoundingClientRect();
  const box = { left: Math.max(0, left) + scrollX, top: top + scrollY, width, height };
  for (const [name, pixels] of Object.entries(box)) host.style.setProperty(`--${name}`, `${pixels}px`);
}

function isInOverlay(element: Element | null): boolean {
  if (!element) return false;
  const { position, zIndex } = getComputedStyle(element);
  const isRaised = position === "fixed" || Number(zIndex) >= 2000 || element.matches(":modal, :popover-open");
  return isRaised || isInOverlay(element.parentElement);
}
