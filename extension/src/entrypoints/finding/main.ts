// What was found of one sentence, shown beside it in the page. The address names the sentence by its check and number.

import "@web/style.css";
import "./finding.css";
import { byId, slot as redrawn } from "@web/dom.js";
import { drawFinding } from "@web/sentences.js";
import { translatePage } from "@web/strings.js";
import type { Sentence } from "@web/types.js";
import { browser } from "wxt/browser";
import { answer, askWorker, ignore, type PanelMessages, type Slot, type TabState } from "../../messages";

const [slot, number] = location.hash.slice(1).split("/") as [Slot, string];
const showFinding = redrawn(byId("finding"), (sentence?: Sentence) => (sentence ? drawFinding(sentence) : []));

function show(state: TabState | undefined): void {
  showFinding(state?.check?.sentences?.[Number(number)]);
  askWorker("fitFinding", document.body.offsetHeight).catch(ignore);
}

translatePage((key) => browser.i18n.getMessage(key));
byId("close").addEventListener("click", () => askWorker("closeFinding"));
addEventListener("keydown", ({ key }) => key === "Escape" && askWorker("closeFinding"));
answer<PanelMessages>(() => ({ stateChanged: (state) => (state.slot === slot ? show(state) : undefined) }));
askWorker("state", slot).then(show);
