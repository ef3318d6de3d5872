import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isSafe } from "../src/settings";

const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

test.each(["chrome", "firefox"])("the package for %s keeps the stores' rules", (name) => {
  const built = `.output/${name}-mv3`;
  expect(read(`${built}/vendor/Readability.js`)).toBe(read("node_modules/@mozilla/readability/Readability.js"));
  expect(read(`${built}/page.js`)).not.toContain("_grabArticle");
  expect(read(`${built}/vendor/Readability-LICENSE.md`)).toContain("Arc90");
  expect(JSON.parse(read(`${built}/manifest.json`)).incognito).toBe("not_allowed");
});

test("only this machine is reached without TLS", () => {
  const servers = ["http://localhost:8787", "https://a.example", "http://192.168.1.4", "http://127.0.0.1.example"];
  expect(servers.map(isSafe)).toEqual([true, true, false, false]);
});

test.each(["es", "de", "hi"])("%s has every string, with the same blanks", (language) => {
  const blanks = (path: string) =>
    Object.entries(JSON.parse(read(path))).map(([key, words]) => [
      key,
      JSON.stringify(words)
        .match(/\{\w+\}|\$\d/g)
        ?.sort(),
    ]);
  for (const path of ["public/_locales/@/messages.json", "../server/factlight_server/web/static/locales/@.json"]) {
    expect(blanks(path.replace("@", language))).toEqual(blanks(path.replace("@", "en")));
  }
});
