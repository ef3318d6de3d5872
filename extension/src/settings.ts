import { Api, ApiError } from "@web/api.js";
import { browser } from "wxt/browser";

// Each is stored under its own name. One that was never saved takes its default, so a new one needs no migration.
const DEFAULTS = {
  server: "http://127.0.0.1:8787",
  key: "",
  // What a server with no keys knows this extension by.
  pairing: "",
  searchOutside: false,
  warnOnly: false,
  automaticSites: [] as string[],
};

export type Settings = typeof DEFAULTS;

export function readSettings(): Promise<Settings> {
  return browser.storage.local.get<Settings>(DEFAULTS);
}

export function saveSettings(changes: Partial<Settings>): Promise<void> {
  return browser.storage.local.set(changes);
}

export function isSafe(server: string): boolean {
  const { protocol, hostname } = new URL(server);
  return protocol === "https:" || ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
}

export async function connect(): Promise<Api> {
  const { server, key, pairing } = await readSettings();
  if (!isSafe(server)) throw new ApiError("not_encrypted", browser.i18n.getMessage("notEncrypted"));
  return new Api(server, key || pairing);
}
