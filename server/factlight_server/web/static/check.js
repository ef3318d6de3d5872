import { ApiError, asApiError } from "./api.js";
import { byId } from "./dom.js";
import { seek } from "./player.js";
import { mountReport } from "./report.js";
import { mountSharing } from "./sharing.js";
import { api, keepLoaded, recovered, reportPath, showError } from "./site.js";
import { t } from "./strings.js";
import { nameOf } from "./verdict.js";

const id = decodeURIComponent(location.pathname.split("/")[2] ?? "");

/** @type {ReturnType<typeof mountReport>} */
const show = mountReport(byId("report"), {
  recheck: async (_, changes) => location.assign(reportPath(await api.recheck(id, changes).catch(explain))),
  feedback: (_, feedback) => api.feedback(id, feedback).catch(explain),
  rule: async (_, ruling) => void show(await api.rule(id, ruling).catch(explain)),
  rulings: () => api.rulings(id),
  seek,
  setup: () => api.setup(),
  openSetup: () => location.assign("/setup"),
  history: () => api.history(id),
  open: (other) => location.assign(reportPath(other)),
});

/** Leaves to the report only the failures that have no remedy at the top of the page. @param {unknown} error @returns {never} */
function explain(error) {
  const { code } = asApiError(error);
  if (!["key_required", "unreachable", "not_found"].includes(code)) throw error;
  showError(forgetIfGone(error));
  byId("error").scrollIntoView({ block: "nearest" });
  throw new ApiError(code, "");
}

/** @param {unknown} error */
function forgetIfGone(error) {
  const { code } = asApiError(error);
  if (code === "key_required" || code === "not_found") document.title = "Factlight";
  if (code === "not_found") [byId("check").hidden, byId("start").hidden] = [true, false];
  return error;
}

async function follow() {
  for await (const check of api.follow(id)) {
    recovered();
    show(check);
    [byId("check").hidden, byId("start").hidden] = [false, true];
    document.title = `${check.own_claim ?? nameOf(check)} – Factlight`;
  }
}

byId("sharing").addEventListener("toggle", mountSharing(byId("share"), id));
byId("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => {
  for (const section of document.querySelectorAll(/** @type {"details"} */ ("#report details"))) section.open = true;
});
byId("delete").addEventListener("click", () => {
  if (!confirm(t("page.confirmDelete"))) return;
  api.delete(id, true).then(
    () => location.replace("/"),
    (error) => showError(forgetIfGone(error)),
  );
});
keepLoaded(() => follow().catch((error) => Promise.reject(forgetIfGone(error))));
