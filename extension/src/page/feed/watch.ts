// Looks up the posts in view, a few at a time, and marks those that match.

import { askWorker, ignore, type PostMark } from "../../messages";
import { type Item, itemOf } from "./item";
import { createMark, placeMark } from "./mark";
import { feedItems } from "./sites";

// A post that is scrolled past in less time is never sent.
const WAIT_MS = 120;
const RETRY_MS = 10_000;
const BATCH = 10;
const BATCHES_AT_ONCE = 3;
const REMEMBERED = 500;

export function watchFeed(signal: AbortSignal): void {
  const [observed, inView] = [new Set<HTMLElement>(), new Set<HTMLElement>()];
  const marked = new Map<HTMLElement, { key: string; host: HTMLElement }>();
  const answers = new Map<string, PostMark[]>();
  const asked = new Map<string, Set<string>>();
  let timer: number | undefined;
  let restsUntil = 0;

  function soon(): void {
    timer ??= signal.aborted ? undefined : window.setTimeout(look, WAIT_MS);
  }

  function look(): void {
    timer = undefined;
    observePosts();
    const waiting = new Map<string, Item>();
    for (const element of document.hidden ? [] : inView) {
      const item = itemOf(element);
      const marks = item && answers.get(item.key);
      if (marked.get(element)?.key !== item?.key || !marked.get(element)?.host.isConnected) unmark(element);
      if (item && !marks) waiting.set(item.key, item);
      if (item && marks?.length && !marked.has(element)) {
        const host = createMark(marks);
        marked.set(element, { key: item.key, host });
        placeMark(host, item.last);
      }
    }
    for (const [id, keys] of asked) if (![...keys].some((key) => waiting.has(key))) cancel(id);
    const fresh = [...waiting.values()].filter(({ key }) => ![...asked.values()].some((keys) => keys.has(key)));
    while (fresh.length && asked.size < BATCHES_AT_ONCE && performance.now() > restsUntil) ask(fresh.splice(0, BATCH));
  }

  function observePosts(): void {
    const found = document.querySelectorAll<HTMLElement>(feedItems());
    // YouTube wraps one kind of card in another.
    const posts = new Set([...found].filter((post, at) => !found[at - 1]?.contains(post)));
    for (const post of observed) {
      if (posts.has(post)) continue;
      views.unobserve(post);
      observed.delete(post);
      inView.delete(post);
      unmark(post);
    }
    for (const post of posts) {
      if (!observed.has(post)) views.observe(post);
      observed.add(post);
    }
  }

  async function ask(items: Item[]): Promise<void> {
    const id = `${performance.timeOrigin} ${Math.random()}`;
    asked.set(id, new Set(items.map(({ key }) => key)));
    try {
      const posts = await Promise.all(items.map(({ post }) => post()));
      const found = asked.has(id) ? await askWorker("match", { id, posts }) : [];
      for (const [at, marks] of found.entries()) answers.set(items[at]?.key ?? "", marks);
      for (const key of [...answers.keys()].slice(0, -REMEMBERED)) answers.delete(key);
    } catch {
      if (!asked.has(id)) return;
      restsUntil = performance.now() + RETRY_MS;
      setTimeout(soon, RETRY_MS);
    }
    asked.delete(id);
    if (!signal.aborted) {
      clearTimeout(timer);
      look();
    }
  }

  function cancel(id: string): void {
    asked.delete(id);
    askWorker("cancelMatch", id).catch(ignore);
  }

  function unmark(element: HTMLElement): void {
    marked.get(element)?.host.remove();
    marked.delete(element);
  }

  const views = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target as HTMLElement);
    soon();
  });
  // Sites use one element for post after post. Its mark has to go before the page is drawn again.
  const changes = new MutationObserver((records) => {
    for (const [element, { key }] of marked) {
      if (records.some(({ target }) => element.contains(target)) && itemOf(element)?.key !== key) unmark(element);
    }
    soon();
  });
  changes.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["href", "src"] });
  for (const event of ["load", "visibilitychange"]) document.addEventListener(event, soon, { capture: true, signal });
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    views.disconnect();
    changes.disconnect();
    for (const id of asked.keys()) cancel(id);
    for (const element of marked.keys()) unmark(element);
  });
  observePosts();
}
