// The sites on which articles are checked without a click.

import { browser } from "wxt/browser";
import { readSettings, saveSettings } from "./settings";

export function siteOf(url: URL): string {
  return url.hostname.replace(/^www\./, "");
}

function accessTo(site: string): { origins: string[] } {
  // The manifest grants these two, and a browser refuses a request for more than it offers.
  if (site === "127.0.0.1" || site === "localhost") return { origins: [] };
  const hosts = /^[\d.]+$|^\[/.test(site) ? [site] : [site, `www.${site}`];
  return { origins: hosts.flatMap((host) => [`http://${host}/*`, `https://${host}/*`]) };
}

/** Call this before any `await` in a click's handler, or the browser will not ask. */
export function requestAccess(url: URL): Promise<boolean> {
  return browser.permissions.request(accessTo(siteOf(url)));
}

export async function addSite(url: URL): Promise<boolean> {
  if (!(await requestAccess(url))) return false;
  const { automaticSites } = await readSettings();
  await saveSettings({ automaticSites: [...new Set([...automaticSites, siteOf(url)])].sort() });
  return true;
}

export async function removeSite(site: string): Promise<void> {
  const { automaticSites, server } = await readSettings();
  await saveSettings({ automaticSites: automaticSites.filter((other) => other !== site) });
  if (siteOf(new URL(server)) !== site) await browser.permissions.remove(accessTo(site));
}

export async function isAutomatic(url: string | undefined): Promise<boolean> {
  if (!url?.startsWith("http")) return false;
  return (await readSettings()).automaticSites.includes(siteOf(new URL(url)));
}
