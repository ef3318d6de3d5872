// A server with no keys asks the reader, on a page of its own, whether this extension may use it.

import { browser } from "wxt/browser";
import { readSettings, saveSettings } from "../../settings";

let openedTab: number | undefined;

export async function askToPair(): Promise<void> {
  const { server, key, pairing } = await readSettings();
  const own = pairing || crypto.randomUUID();
  await saveSettings({ pairing: own });
  // A key that is left over from another server is what will be sent.
  const secret = key || own;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(secret)));
  const hex = [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  await closePairing();
  const options = await browser.tabs.getCurrent();
  openedTab = (await browser.tabs.create({ url: `${server}/pair#${hex}`, openerTabId: options?.id })).id;
}

export async function closePairing(): Promise<void> {
  const tab = openedTab;
  openedTab = undefined;
  // The reader may have closed it.
  if (tab !== undefined) await browser.tabs.remove(tab).catch(() => {});
}
