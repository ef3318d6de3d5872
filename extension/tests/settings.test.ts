import { beforeEach, expect, test, vi } from "vitest";
import { fakeBrowser } from "wxt/testing/fake-browser";
import { readSettings, saveSettings } from "../src/settings";
import { addSite, isAutomatic, removeSite } from "../src/sites";

// As the first release stored them, each different from its default.
const RELEASED = {
  server: "https://checks.newsroom.example",
  key: "fl_a-key",
  searchOutside: true,
  warnOnly: true,
  automaticSites: ["courier.example", "gazette.example"],
};

beforeEach(() => {
  fakeBrowser.reset();
  fakeBrowser.permissions.request = vi.fn(async () => true);
  fakeBrowser.permissions.remove = vi.fn(async () => true);
});

test("options saved by the first release are kept, also when another is changed", async () => {
  await fakeBrowser.storage.local.set(RELEASED);
  expect(await readSettings()).toMatchObject(RELEASED);
  await saveSettings({ warnOnly: false });
  expect(await readSettings()).toMatchObject({ ...RELEASED, warnOnly: false });
});

test("a new installation searches nothing and checks no site by itself", async () => {
  expect(await readSettings()).toMatchObject({ searchOutside: false, automaticSites: [] });
});

test("an automatic site covers its www host, and no lookalike", async () => {
  await addSite(new URL("https://www.courier.example/story"));
  const pages = [
    "http://courier.example/",
    "https://courier.example.net/",
    "https://x.courier.example/",
    "about:blank",
  ];
  expect(await Promise.all(pages.map(isAutomatic))).toEqual([true, false, false, false]);
});

test("a site is not added when the browser refuses access", async () => {
  fakeBrowser.permissions.request = vi.fn(async () => false);
  expect(await addSite(new URL("https://courier.example/"))).toBe(false);
  expect((await readSettings()).automaticSites).toEqual([]);
});

test("removing a site gives up access to it, unless the server is there", async () => {
  await saveSettings({ server: "https://gazette.example:8787", automaticSites: RELEASED.automaticSites });
  await removeSite("gazette.example");
  expect(fakeBrowser.permissions.remove).not.toHaveBeenCalled();
  await removeSite("courier.example");
  expect(fakeBrowser.permissions.remove).toHaveBeenCalledOnce();
  expect((await readSettings()).automaticSites).toEqual([]);
});
