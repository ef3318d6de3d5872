import "@web/style.css";
import "./panel.css";
import { button, byId, h, slot as redrawn } from "@web/dom.js";
import { mountReport } from "@web/report.js";
import { named, translatePage } from "@web/strings.js";
import { chip } from "@web/verdict.js";
import { browser } from "wxt/browser";
import { isOwnState, type Look, lookOfTab } from "../../look";
import { answer, askWorker, type PanelMessages, type Problem, type Slot, type TabState } from "../../messages";
import { readSettings } from "../../settings";

const say = browser.i18n.getMessage;
const slot = (location.hash.slice(1) || "article") as Slot;
const retry = () => askWorker("retry", slot);
const openOptions = () => askWorker("openOptions");
const reportAt = async (id: string) => `${(await readSettings()).server}/checks/${encodeURIComponent(id)}`;

const showReport = mountReport(byId("report"), {
  recheck: (_, changes) => askWorker("recheck", { slot, changes }),
  feedback: (_, feedback) => askWorker("feedback", { slot, feedback }),
  seek: (_, seconds) => askWorker("seek", seconds),
  setup: () => askWorker("setup"),
  openSetup: openOptions,
  history: ({ id }) => askWorker("history", id),
  open: async ({ id }) => open(await reportAt(id), "_blank", "noopener"),
});

const showNotice = redrawn(byId("notice"), (notice: { look: Look; problem?: Problem } | null) => {
  if (!notice) return [];
  const { look, problem } = notice;
  const buttons = waysOn(look).map(([label, act], at) => button(label, act, at ? {} : { class: "primary" }));
  return [
    h("h1", { class: "verdict" }, chip(look)),
    h("p", {}, helpFor(look, problem)),
    h("p", { class: "actions" }, ...buttons),
  ];
});

function helpFor({ name }: Look, problem?: Problem): string | undefined {
  if (isOwnState(name)) return say(`help_${name}`);
  return name === "failed" ? problem?.message : named("help", name);
}

function waysOn({ name }: Look): [string, () => unknown][] {
  switch (name) {
    case "checking":
    case "ad_playing":
    case "no_post":
    case "protected_video":
      return [];
    case "front_page":
    case "private_page":
      return [[say("checkAnyway"), () => askWorker("checkAnyway")]];
    case "edited":
    case "not_found":
      return [[say("checkAgain"), retry]];
    case "key_required":
    case "not_paired":
      return [
        [say(name === "not_paired" ? "pair" : "enterKey"), openOptions],
        [say("tryAgain"), retry],
      ];
    default:
      return [[say("tryAgain"), retry]];
  }
}

async function show(state: TabState): Promise<void> {
  if (state.slot !== slot) return;
  const check = state.problem || state.standing === "edited" ? undefined : state.check;
  showNotice(check ? null : { look: lookOfTab(state), problem: state.problem });
  byId("report").hidden = byId("full").hidden = !check;
  if (!check) return;
  showReport(check);
  byId("full").setAttribute("href", await reportAt(check.id));
}

translatePage((key) => say(key));
byId("close").addEventListener("click", () => askWorker("closePanel"));
byId("options").addEventListener("click", openOptions);
addEventListener("keydown", ({ key }) => key === "Escape" && askWorker("closePanel"));
answer<PanelMessages>(() => ({ stateChanged: show }));
askWorker("state", slot).then((state) => (state ? show(state) : askWorker("closePanel")));
