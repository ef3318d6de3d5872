// What the worker, the page's script and the panel say to each other.

import { asApiError } from "@web/api.js";
import type { Mark } from "@web/sentences.js";
import type { Check, CheckRequest, Feedback, Recheck, Span } from "@web/types.js";
import type { Look } from "@web/verdict.js";
import { type Browser, browser } from "wxt/browser";

export type Target =
  | { type: "page"; everyClaim?: boolean }
  | { type: "selection"; text: string }
  | { type: "image"; url: string }
  | { type: "video"; url?: string }
  | { type: "post"; elementId?: number };

export type Problem = { code: string; message: string };

/** Where an image that the page may not export stands, as shares of the window. */
export type Crop = { left: number; top: number; width: number; height: number };

export type Moment = { seconds: number; playing: boolean; crop?: Crop };

export type Reading = {
  pageUrl: string;
  request?: CheckRequest;
  crop?: Crop;
  problem?: Problem;
  isVideo?: boolean;
  /** The page may not export the video's frames, so the worker has to photograph them. */
  needsShots?: boolean;
};

export type TabState = {
  /** Names one attempt. An answer that belongs to an earlier one is dropped. */
  attempt: string;
  pageUrl: string;
  target: Target["type"];
  automatic: boolean;
  everyClaim?: boolean;
  /** Kept until the server has accepted it, so that it can be sent again. */
  request?: CheckRequest;
  check?: Check;
  problem?: Problem;
};

export type MarkedSentence = { text: string; mark: Mark };

/** All that the page's script gets to know: evidence stays in our frames, which the page cannot read. */
export type Badge = {
  pageUrl: string;
  look: Look;
  headline: string | null;
  isVideo: boolean;
  running: boolean;
  hidden: boolean;
  spans: Span[];
  sentences: MarkedSentence[];
};

export type PageMessages = {
  locate: () => string;
  read: (options: { target: Target; automatic: boolean }) => Promise<Reading>;
  videoMoment: (pageUrl: string) => Moment | undefined;
  seek: (seconds: number) => void;
  showBadge: (badge: Badge) => void;
  showPanel: (when: "toggle" | "never" | "if-badge-unseen") => void;
  fitFinding: (height: number) => void;
  closeFinding: () => void;
};

export type PanelMessages = { stateChanged: (state: TabState) => void };

export type WorkerMessages = {
  wake: () => void;
  state: () => Promise<TabState | undefined>;
  retry: () => Promise<void>;
  recheck: (changes: Recheck) => Promise<void>;
  feedback: (options: { id: string; feedback: Feedback }) => Promise<void>;
  seek: (seconds: number) => Promise<void>;
  videoChanged: (address: string) => void;
  closePanel: () => Promise<void>;
  fitFinding: (height: number) => Promise<void>;
  closeFinding: () => Promise<void>;
  openOptions: () => Promise<void>;
};

type Handlers = Record<string, (argument: never) => unknown>;
type Reply<Value> = { value: Value; problem?: Problem } | undefined;

export function answer<Messages extends Handlers>(handlersFor: (tabId: number) => Messages): void {
  browser.runtime.onMessage.addListener(({ name, argument }, sender: Browser.runtime.MessageSender, respond) => {
    const handler = handlersFor(sender.tab?.id ?? -1)[name];
    if (!handler) return false;
    (async () => handler(argument as never))().then(
      (value) => respond({ value }),
      (error) => respond({ problem: problemOf(error) }),
    );
    // Keeps the channel open for the reply, in both browsers.
    return true;
  });
}

export function problemOf(error: unknown): Problem {
  const { code, message } = asApiError(error);
  return { code, message };
}

function caller<Messages extends Handlers>(send: (message: object) => Promise<unknown>) {
  return async <Name extends keyof Messages>(
    name: Name,
    ...[argument]: Parameters<Messages[Name]>
  ): Promise<Awaited<ReturnType<Messages[Name]>>> => {
    const reply = (await send({ name, argument })) as Reply<Awaited<ReturnType<Messages[Name]>>>;
    if (!reply || reply.problem) throw asApiError(reply?.problem);
    return reply.value;
  };
}

export const askWorker = caller<WorkerMessages>((message) => browser.runtime.sendMessage(message));

export const pageIn = (tabId: number) =>
  caller<PageMessages>((message) => browser.tabs.sendMessage(tabId, message, { frameId: 0 }));

export const panelIn = (tabId: number) => caller<PanelMessages>((message) => browser.tabs.sendMessage(tabId, message));

/** For calls to a tab or frame that may have gone. */
export function ignore(): undefined {}
