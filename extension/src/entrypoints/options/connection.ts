// Looks for the server until it answers, and then shows the parts of the page that need it.

import { type Api, asApiError } from "@web/api.js";
import { button, byId, fill } from "@web/dom.js";
import { mountSetup } from "@web/setup.js";
import { browser } from "wxt/browser";
import { pause } from "../../sampling";
import { connect, isSafe, readSettings, saveSettings } from "../../settings";
import { offerExample } from "./example";
import { askToPair, closePairing } from "./pairing";

const RETRY_MS = 2000;

const say = browser.i18n.getMessage;
let search: AbortController | undefined;

/** It takes the place of any earlier search. */
export async function findServer(): Promise<void> {
  search?.abort();
  search = new AbortController();
  const { signal } = search;
  fill(byId("setup"));
  fill(byId("example"));
  if (!isSafe((await readSettings()).server)) {
    byId("address").setAttribute("open", "");
    return void showStatus(`✕ ${say("notEncrypted")}`);
  }
  let api = await connect();
  let hasAsked = false;
  showStatus(say("testing"));
  while (!signal.aborted) {
    try {
      // Health needs no key, so it takes a second call to try that.
      const [{ version }, examples] = await Promise.all([api.health(), api.examples()]);
      if (signal.aborted) return;
      await closePairing();
      fill(byId("setup"));
      showStatus(`✓ ${say("connected", version)}`);
      offerExample(byId("example"), api, examples);
      return await showSetup(api, search);
    } catch (error) {
      if (signal.aborted) return;
      const { code } = asApiError(error);
      const isNew = showStatus(`✕ ${await whyNot(api, error)}`);
      if (isNew && code !== "not_paired") byId("address").setAttribute("open", "");
      if (code === "key_required") return;
      if (code === "not_paired" && !hasAsked) {
        hasAsked = true;
        fill(byId("setup"), button(say("pair"), askToPair));
        await askToPair();
        api = await connect();
      }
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
  const onError = async () => {
    if (current.signal.aborted) return;
    current.abort();
    await pause(RETRY_MS);
    if (search === current) findServer();
  };
  if (!current.signal.aborted) mountSetup(byId("setup"), api, { signal: current.signal, ownSearches, onError });
}

async function whyNot(api: Api, error: unknown): Promise<string> {
  const { code, message } = asApiError(error);
  if (code === "key_required") return say((await readSettings()).key ? "keyRefused" : "keyNeeded");
  if (code === "not_paired") return say("notPaired");
  return code === "unreachable" ? say("notFound", api.server) : message;
}

/** False if it says so already: a screen reader would read it out at each try. */
function showStatus(words: string): boolean {
  const isNew = byId("connection-status").textContent !== words;
  if (isNew) fill(byId("connection-status"), words);
  return isNew;
}
