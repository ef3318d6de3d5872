// The welcome page, which is also the options page.

import "@web/style.css";
import "./options.css";
import { button, byId, fill, h, onSubmit } from "@web/dom.js";
import { translatePage } from "@web/strings.js";
import { browser } from "wxt/browser";
import { isSafe, readSettings, saveSettings } from "../../settings";
import { addSite, removeSite, requestAccess } from "../../sites";
import { findServer } from "./connection";

const say = browser.i18n.getMessage;
const input = (id: string) => byId(id) as HTMLInputElement;

function typedAddress(id: string): URL | undefined {
  const typed = input(id).value.trim();
  const address = typed.includes("://")
    ? typed
    : `${/^(127\.0\.0\.1|localhost|\[::1\])(:|\/|$)/.test(typed) ? "http" : "https"}://${typed}`;
  return /^https?:\/\/[^\s*]+$/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

async function showSites(): Promise<void> {
  const rows = (await readSettings()).automaticSites.map((site) => {
    const remove = button(say("remove"), () => removeSite(site), { "aria-label": say("removeSite", site) });
    return h("li", {}, h("p", { class: "actions" }, remove, site));
  });
  fill(byId("sites"), ...rows);
}

onSubmit(byId("connection") as HTMLFormElement, async () => {
  const url = typedAddress("server");
  if (url && !isSafe(url.href)) return fill(byId("save-status"), say("notEncrypted"));
  const granted = url && (await requestAccess(url));
  fill(byId("save-status"), !granted && say(url ? "notGranted" : "badAddress"));
  if (!granted) return;
  input("server").value = (url.origin + url.pathname).replace(/\/+$/, "");
  await saveSettings({ server: input("server").value, key: input("key").value.trim() });
  findServer();
});

onSubmit(byId("new-site") as HTMLFormElement, async () => {
  const url = typedAddress("site");
  const added = url && (await addSite(url));
  fill(byId("site-status"), !added && say(url ? "notGranted" : "badAddress"));
  if (added) input("site").value = "";
});

byId("warn-only").addEventListener("change", () => saveSettings({ warnOnly: input("warn-only").checked }));
browser.storage.local.onChanged.addListener((changes) => changes.automaticSites && showSites());

translatePage((key) => say(key));
readSettings().then(({ server, key, warnOnly }) => {
  input("server").value = server;
  input("key").value = key;
  input("warn-only").checked = warnOnly;
  showSites();
  findServer();
});
