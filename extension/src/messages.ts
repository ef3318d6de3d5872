// What the worker, the page's script and the panel say to each other.

import { asApiError } from "@web/api.js";
import type { Mark } from "@web/sentences.js";
import type { Check, CheckRequest, CheckSummary, Feedback, Post, Recheck, Setup, Span } from "@web/types.js";
import { type Browser, browser } from "wxt/browser";
import type { Identity, Standing } from "./identity";
import type { Look } from "./look";

export type Target =
  | { type: "page"; prefersArticle?: boolean }
  | { type: "article"; anyway?: boolean }
  | { type: "selection" | "claim"; text: string }
  | { type: "image"; url: string }
  | { type: "video"; url?: string; checked?: Identity }
  | { type: "post"; elementId?: number };

/** A tab holds one check of each, with a badge of its own. A part is a selection, an image, a post or a typed claim. */
export const SLOTS = ["article", "video", "part"] as const;
export type Slot = (typeof SLOTS)[number];

export type Problem = { code: string; message: string };

/** Where an image that the page may not export stands, as shares of the window. */
export type Crop = { left: number; top: number; width: number; height: number };

export type Moment = { seconds: number; playing: boolean; crop?: Crop };

export type Reading = {
  slot: Slot;
  identity: Identity;
  request?: CheckRequest;
  crop?: Crop;
  problem?: Problem;
  /** The page may not export the video's frames, so the worker has to photograph them. */
  needsShots?: boolean;
};

export type TabState = {
  /** Names one attempt. An answer that belongs to an earlier one is dropped. */
  attempt: string;
  slot: Slot;
  identity: Identity;
  standing: Standing;
  target: Target;
  automatic: boolean;
  /** Kept until the server has accepted it. A part's is kept for good, since it cannot be read again. */
  request?: CheckRequest;
  check?: Check;
  /** The reader asked whether it is true, so a sure screen is not the end. */
  wantsEvidence?: boolean;
  problem?: Problem;
  /** The recheck that `problem` held up. */
  pending?: Recheck;
};

export type MarkedSentence = { text: string; mark: Mark; seconds: number | null };

/** `url` is the fact check's, and `detail` says what was rated, or by whom. */
export type PostMark = { look: Look; url: string; detail: string };

/** All that the page's script gets to know: evidence stays in our frames, which the page cannot read. */
export type Badge = Pick<TabState, "attempt" | "slot" | "identity" | "standing"> & {
  look: Look;
  running: boolean;
  hidden: boolean;
  /** It is the check of the page as a whole. */
  isMain?: boolean;
  spans: Span[];
  sentences: MarkedSentence[];
};

export type PageMessages = {
  locate: () => string;
  /** The slot whose badge is for what a click would check now, if there is one. */
  badged: () => Slot | undefined;
  read: (options: { target: Target; automatic: boolean }) => Promise<Reading>;
  videoMoment: (identity: Identity) => Moment | undefined;
  seek: (seconds: number) => void;
  showBadge: (badge: Badge) => void;
  removeBadge: (slot: Slot) => void;
  showPanel: (options: { slot: Slot; when: "toggle" | "always" | "if-badge-unseen" }) => void;
  closePanel: () => void;
  setAutomatic: (isOn: boolean) => void;
  fitFinding: (height: number) => void;
  closeFinding: () => void;
};

export type PanelMessages = { stateChanged: (state: TabState) => void };

export type WorkerMessages = {
  wake: () => void;
  state: (slot: Slot) => Promise<TabState | undefined>;
  retry: (slot: Slot) => Promise<void>;
  checkAnyway: () => Promise<void>;
  recheck: (options: { slot: Slot; changes: Recheck }) => Promise<void>;
  feedback: (options: { slot: Slot; feedback: Feedback }) => Promise<void>;
  history: (id: string) => Promise<CheckSummary[]>;
  setup: () => Promise<Setup>;
  seek: (seconds: number) => Promise<void>;
  styleMarks: () => Promise<void>;
  match: (batch: { id: string; posts: Post[] }) => Promise<PostMark[][]>;
  cancelMatch: (id: string) => void;
  dismiss: (slot: Slot) => Promise<void>;
  videoStarted: (address: string) => Promise<void>;
  adEnded: () => Promise<void>;
  pageChanged: (address: string) => Promise<void>;
  standingChanged: (badge: Pick<Badge, "slot" | "attempt" | "standing">) => Promise<void>;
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
