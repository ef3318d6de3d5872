import "@web/style.css";
import "./panel.css";
import { button, byId, h, slot } from "@web/dom.js";
import { mountReport } from "@web/report.js";
import { named, translatePage } from "@web/strings.js";
import { chip, type Look } from "@web/verdict.js";
import { browser } from "wxt/browser";
import { lookOfTab } from "../../look";
import { answer, askWorker, type PanelMessages, type Problem, type TabState } from "../../messages";
import { readSettings } from "../../settings";

const showReport = mountReport(byId("report"), {
  recheck: (_, changes) => askWorker("recheck", changes),
  feedback: ({ id }, feedback) => askWorker("feedback", { id, feedback }),
  seek: (_, seconds) => askWorker("seek", seconds),
});

const showNotice = slot(byId("notice"), (notice: { look: Look; problem?: Problem } | null) => {
  if (!notice) return [];
  const { look, problem } = notice;
  const canRetry = ["unreachable", "key_required", "failed", "no_video"].includes(look.name);
  return [
    h("h1", { class: "verdict" }, chip(look)),
    h("p", {}, look.name === "failed" ? problem?.message : named("help", look.name)),
    canRetry && button(browser.i18n.getMessage("tryAgain"), () => askWorker("retry"), { class: "primary" }),
  ];
});

async function show(state: TabState): Promise<void> {
  const check = state.problem ? undefined : state.check;
  showNotice(check ? null : { look: lookOfTab(state), problem: state.problem });
  byId("report").hidden = byId("full").hidden = !check;
  if (!check) return;
  showReport(check);
  byId("full").setAttribute("href", `${(await readSettings()).server}/checks/${encodeURIComponent(check.id)}`);
}

translatePage((key) => browser.i18n.getMessage(key));
byId("close").addEventListener("click", () => askWorker("closePanel"));
byId("options").addEventListener("click", () => askWorker("openOptions"));
addEventListener("keydown", ({ key }) => key === "Escape" && askWorker("closePanel"));
answer<PanelMessages>(() => ({ stateChanged: show }));
askWorker("state").then((state) => state && show(state));
