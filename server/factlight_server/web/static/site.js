// What the server's pages share: the API and its key, a place for errors, and recovery from them.

import { Api, asApiError } from "./api.js";
import { byId, fill, h, onSubmit } from "./dom.js";
import { t, translatePage } from "./strings.js";

const RETRY_MS = 2000;
const SIGNED_OUT = "signedOut";
// These end without the reader's doing anything on this page again.
const PASSING = ["unreachable", "service_unavailable", "key_required"];

export const api = new Api("", storedKey());

let shownCode = "";
let wake = () => {};

/** Clears what `showError` has shown, and shows `children` instead. @param {Node[]} children */
export function showStatus(...children) {
  shownCode = "";
  fill(byId("error"), ...children);
}

/** Returns whether the page will take it back by itself. @param {unknown} error */
export function showError(error) {
  const { code, message } = asApiError(error);
  const isPassing = PASSING.includes(code);
  // Drawing the form again would lose what has been typed into it.
  if (isPassing && code === shownCode) return true;
  showStatus(code === "key_required" ? keyForm() : h("p", { class: "warning" }, message));
  shownCode = code;
  if (code === "key_required") conceal();
  if (isPassing) setTimeout(() => wake(), RETRY_MS);
  return isPassing;
}

/** The server has answered. */
export function recovered() {
  if (PASSING.includes(shownCode)) showStatus();
  document.body.classList.remove("concealed");
}

/**
 * Calls `load` now, and again after a passing failure, on coming back to the page, and every `everyMs` if that is given.
 * @param {() => Promise<unknown>} load
 * @param {number} [everyMs]
 */
export async function keepLoaded(load, everyMs) {
  for (;;) {
    const woken = new Promise((resolve) => {
      wake = () => resolve(null);
    });
    const mustRetry = await load().then(recovered, showError);
    const pause = mustRetry ? RETRY_MS : !document.hidden && everyMs;
    const timer = pause ? setTimeout(wake, pause) : undefined;
    await woken;
    clearTimeout(timer);
  }
}

/** @param {{ id: string }} check */
export function reportPath({ id }) {
  return `/checks/${encodeURIComponent(id)}`;
}

/** Each tab has its own key, and drops it if another tab has signed out since, even while this one slept. */
function storedKey() {
  if ((sessionStorage.getItem(SIGNED_OUT) ?? "") !== lastSignOut()) sessionStorage.removeItem("key");
  return sessionStorage.getItem("key") ?? "";
}

function lastSignOut() {
  return localStorage.getItem(SIGNED_OUT) ?? "";
}

/** Hides what came from the server until it has been asked again. */
function conceal() {
  document.body.classList.add("concealed");
}

/** It does not load the page again, so that what the reader has typed stays. */
function keyForm() {
  const input = h("input", { type: "password", required: "", pattern: "[ -~]+", autocomplete: "off" });
  const refusal = h("p", { class: "warning" }, t(api.key ? "page.keyRevoked" : "page.keyNeeded"));
  const form = h(
    "form",
    {},
    refusal,
    h("label", {}, t("page.key"), input),
    h("p", {}, h("button", {}, t("page.useKey"))),
  );
  onSubmit(form, async () => {
    const key = input.value.trim();
    try {
      await new Api("", key).setup();
    } catch (error) {
      const { code, message } = asApiError(error);
      return fill(refusal, code === "key_required" ? t("page.keyWrong") : message);
    }
    sessionStorage.setItem("key", key);
    sessionStorage.setItem(SIGNED_OUT, lastSignOut());
    api.key = key;
    byId("sign-out").hidden = false;
    wake();
  });
  return form;
}

translatePage();
byId("sign-out").hidden = !api.key;
byId("sign-out").addEventListener("click", () => {
  localStorage.setItem(SIGNED_OUT, crypto.getRandomValues(new Uint32Array(1)).toString());
  location.replace("/");
});
addEventListener("storage", () => storedKey() !== api.key && location.replace("/"));
// The browser may keep a page that is left, and show it after Back: to another person, or after its check was deleted.
addEventListener("pagehide", () => {
  conceal();
  document.body.hidden = true;
});
addEventListener("pageshow", () => {
  if (storedKey() !== api.key) return location.reload();
  document.body.hidden = false;
});
document.addEventListener("visibilitychange", () => document.hidden || wake());
