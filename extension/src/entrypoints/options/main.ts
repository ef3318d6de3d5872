import "@web/style.css";
import { asApiError } from "@web/api.js";
import { offerContact } from "@web/contact.js";
import { button, byId, fill, h, onSubmit } from "@web/dom.js";
import { named, translatePage } from "@web/strings.js";
import { browser } from "wxt/browser";
import { connect, readSettings, saveSettings } from "../../settings";
import { addSite, removeSite, requestAccess } from "../../sites";

const say = browser.i18n.getMessage;
const input = (id: string) => byId(id) as HTMLInputElement;

function typedAddress(id: string): URL | undefined {
  const typed = input(id).value.trim();
  const address = typed.includes("://") ? typed : `http://${typed}`;
  return /^https?:\/\/[^\s*]+$/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

async function testConnection(): Promise<void> {
  // A new element, so that an earlier test's late result goes nowhere.
  const status = h("span", {}, say("testing"));
  fill(byId("connection-status"), status);
  const api = await connect();
  try {
    // Health needs no key, so it takes a second call to try that.
    const [{ version, models }] = await Promise.all([api.health(), api.examples()]);
    const exposed = /^http:\/\/(?!(127\.0\.0\.1|localhost|\[::1\])(:|\/|$))/.test(api.server);
    const building = models.some(({ state }) => state === "building");
    const notes = [`✓ ${say("connected", version)}`, building && say("stillBuilding"), exposed && say("notEncrypted")];
    status.textContent = notes.filter(Boolean).join(" ");
  } catch (error) {
    const { code, message } = asApiError(error);
    status.textContent = `✕ ${["unreachable", "key_required"].includes(code) ? named("help", code) : message}`;
  }
}

async function showContact(): Promise<void> {
  if (input("outside-yes").checked) await offerContact(byId("contact"), await connect());
  else fill(byId("contact"));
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
  if (!url || !(await requestAccess(url)))
    return fill(byId("connection-status"), say(url ? "notGranted" : "badAddress"));
  input("server").value = (url.origin + url.pathname).replace(/\/+$/, "");
  await saveSettings({ server: input("server").value, key: input("key").value.trim() });
  await Promise.all([testConnection(), showContact()]);
});

onSubmit(byId("new-site") as HTMLFormElement, async () => {
  const url = typedAddress("site");
  const added = url && (await addSite(url));
  fill(byId("site-status"), !added && say(url ? "notGranted" : "badAddress"));
  if (added) input("site").value = "";
});

byId("outside").addEventListener("change", () => saveSettings({ searchOutside: input("outside-yes").checked }));
byId("outside").addEventListener("change", showContact);
byId("warn-only").addEventListener("change", () => saveSettings({ warnOnly: input("warn-only").checked }));
browser.storage.local.onChanged.addListener((changes) => changes.automaticSites && showSites());

translatePage((key) => say(key));
readSettings().then(({ server, key, searchOutside, warnOnly }) => {
  input("server").value = server;
  input("key").value = key;
  input(searchOutside ? "outside-yes" : "outside-no").checked = true;
  input("warn-only").checked = warnOnly;
  showSites();
  showContact();
  testConnection();
});
