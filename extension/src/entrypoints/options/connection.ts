// Looks for the server until it answers, and then shows the parts of the page that need it.

import { type Api, asApiError } from "@web/api.js";
import { byId, fill, h } from "@web/dom.js";
import { mountSetup } from "@web/setup.js";
import { browser } from "wxt/browser";
import { pause } from "../../sampling";
import { connect, readSettings, saveSettings } from "../../settings";
import { offerExample } from "./example";

const RETRY_MS = 2000;
const ON_THIS_MACHINE = /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:|\/|$)/;

const say = browser.i18n.getMessage;
let search: AbortController | undefined;

/** It takes the place of any earlier search. */
export async function findServer(): Promise<void> {
  search?.abort();
  search = new AbortController();
  const { signal } = search;
  const api = await connect();
  fill(byId("setup"));
  fill(byId("example"));
  showStatus(say("testing"));
  while (!signal.aborted) {
    try {
      // Health needs no key, so it takes a second call to try that.
      const [{ version }, examples] = await Promise.all([api.health(), api.examples()]);
      if (signal.aborted) return;
      const isExposed = api.server.startsWith("http:") && !ON_THIS_MACHINE.test(api.server);
      showStatus(`✓ ${say("connected", version)} ${isExposed ? say("notEncrypted") : ""}`);
      offerExample(byId("example"), api, examples);
      return await showSetup(api, search);
    } catch (error) {
      if (signal.aborted) return;
      if (showStatus(`✕ ${whyNot(api, error)}`)) byId("address").setAttribute("open", "");
      if (asApiError(error).code === "key_required") return;
    }
    await pause(RETRY_MS);
  }
}

async function showSetup(api: Api, current: AbortController): Promise<void> {
  let { searchOutside } = await readSettings();
  const ownSearches = {
    isOn: () => searchOutside,
    set(isOn: boolean) {
      searchOutside = isOn;
      return saveSettings({ searchOutside });
    },
  };
  const onError = async (error: unknown) => {
    if (current.signal.aborted) return;
    current.abort();
    if (asApiError(error).code === "not_found") return showOwnChoice(searchOutside);
    await pause(RETRY_MS);
    if (search === current) findServer();
  };
  if (!current.signal.aborted) mountSetup(byId("setup"), api, { signal: current.signal, ownSearches, onError });
}

/** A server of the first release has no choices of its own to show. */
function showOwnChoice(isOn: boolean): void {
  const box = h("input", { type: "checkbox" });
  box.checked = isOn;
  box.addEventListener("change", () => saveSettings({ searchOutside: box.checked }));
  fill(byId("setup"), h("label", {}, box, say("allowSearches")), h("p", { class: "quiet" }, say("olderServer")));
}

function whyNot(api: Api, error: unknown): string {
  const { code, message } = asApiError(error);
  if (code === "key_required") return say(api.key ? "keyRefused" : "keyNeeded");
  return code === "unreachable" ? say("notFound", api.server) : message;
}

/** False if it says so already: a screen reader would read it out at each try. */
function showStatus(words: string): boolean {
  const isNew = byId("connection-status").textContent !== words;
  if (isNew) fill(byId("connection-status"), words);
  return isNew;
}
