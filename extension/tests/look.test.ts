import { expect, test } from "vitest";
import { fakeBrowser } from "wxt/testing/fake-browser";
import { lookOfTab } from "../src/look";
import type { TabState } from "../src/messages";

fakeBrowser.i18n.getMessage = (name: string) => name;

const DONE = { status: "done", verdict: "real", basis: "evidence", warnings: [] };

test.each([
  [{}, "supported", "✓"],
  [{ basis: "screen" }, "reads_real", "≈"],
  [{ basis: "screen", verdict: "fake" }, "reads_fake", "!"],
  [{ single_source: true }, "one_supports", "✓"],
  [{ verdict: "fake" }, "contradicted", "✕"],
  [{ verdict: "uncertain" }, "unverified", "?"],
  [{ verdict: "uncertain", warnings: [{ code: "nothing_to_check" }] }, "nothing_to_check", "–"],
  [{ verdict: "uncertain", status: "running" }, "checking", "…"],
  [{ warnings: [{ code: "footage_mismatch" }] }, "mismatch", "!"],
  [{ source: { satire: true } }, "satire", "S"],
  [{ verdict: "uncertain", screen: { sure: true, verdict: "fake" } }, "unverified", "!"],
  [{ status: "failed" }, "failed", "err"],
])("a check with %j looks %s", (changes, name, sign) => {
  expect(lookOfTab({ check: { ...DONE, ...changes } } as unknown as TabState)).toMatchObject({ name, sign });
});

test.each([
  ["unreachable", "unreachable"],
  ["not_found", "not_found"],
  ["a_newer_servers_code", "failed"],
])("the problem %s hides an earlier verdict", (code, name) => {
  expect(lookOfTab({ check: DONE, problem: { code } } as unknown as TabState).name).toBe(name);
});
