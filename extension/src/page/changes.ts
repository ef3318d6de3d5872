// Notices when the page may show something else. It watches only while asked to, and an idle page costs nothing.

const EVENTS = [
  "scroll",
  "resize",
  "emptied",
  "loadedmetadata",
  "playing",
  "popstate",
  "visibilitychange",
  "fullscreenchange",
];
const LEAST_WAIT_MS = 100;
// On a page that never stops changing, looking takes a twentieth of the time at most.
const WAIT_PER_MS_OF_WORK = 20;

/** Players mark an ad by a class, so `withClasses` is for videos. */
export function watchChanges(look: () => void, withClasses: boolean, signal: AbortSignal): void {
  let timer: number | undefined;
  let earliest = 0;
  const soon = () => {
    if (timer !== undefined || (document.hidden && !withClasses)) return;
    timer = window.setTimeout(
      () => {
        timer = undefined;
        const started = performance.now();
        look();
        earliest = started + (performance.now() - started) * WAIT_PER_MS_OF_WORK;
      },
      Math.max(LEAST_WAIT_MS, earliest - performance.now()),
    );
  };
  const [mutations, sizes] = [new MutationObserver(soon), new ResizeObserver(soon)];
  const attributeFilter = withClasses ? ["open", "class"] : ["open"];
  mutations.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter });
  sizes.observe(document.documentElement);
  for (const event of EVENTS) addEventListener(event, soon, { capture: true, passive: true, signal });
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    mutations.disconnect();
    sizes.disconnect();
  });
}
