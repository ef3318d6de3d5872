import { byId } from "./dom.js";
import { seek } from "./player.js";
import { mountReport } from "./report.js";
import { api, reportPath, showError } from "./site.js";
import { t } from "./strings.js";

const id = decodeURIComponent(location.pathname.split("/")[2] ?? "");

const show = mountReport(byId("report"), {
  recheck: async (_, changes) => location.assign(reportPath(await api.recheck(id, changes))),
  feedback: (_, feedback) => api.feedback(id, feedback),
  seek,
});

byId("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => {
  for (const section of document.querySelectorAll("details")) section.open = true;
});
byId("delete").addEventListener("click", () => {
  if (confirm(t("page.confirmDelete"))) api.delete(id).then(() => location.assign("/"), showError);
});

try {
  for await (const check of api.follow(id)) {
    show(check);
    byId("check").hidden = false;
    document.title = `${check.title ?? t("home.untitled")} – Factlight`;
  }
} catch (error) {
  showError(error);
}
