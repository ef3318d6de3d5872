// The home page's list: one row for each thing that was checked, with search, filters and pages.

import { byId, fill, h, onSubmit, requestButton, slot } from "./dom.js";
import { api, reportPath, showError } from "./site.js";
import { dateAndTime, t } from "./strings.js";
import { chip, lookOf, nameOf } from "./verdict.js";

/** @import { CheckSummary, Group, Item } from "./types.js" */

const PAGE = 20;
const TYPING_MS = 200;

/** Returns the function that brings the list up to date. */
export function mountList() {
  const form = /** @type {HTMLFormElement} */ (byId("filters"));
  /** Where each page begins, from the second to the one on show. @type {string[]} */
  let cursors = [];
  let next = "";
  const show = slot(byId("recent"), (/** @type {[(Item | Group)[], boolean]} */ [items, isNarrowed]) =>
    items.length
      ? items.map((one) => ("count" in one ? drawGroup(one, () => load().catch(showError)) : drawItem(one)))
      : [h("li", { class: "quiet" }, t(isNarrowed ? "list.none" : "home.none"))],
  );

  /** @returns {Record<string, string>} */
  function selection() {
    const chosen = [...new FormData(form), ["after", cursors.at(-1)]];
    const { badge, ...others } = Object.fromEntries(chosen.filter(([, value]) => value));
    return { ...others, ...(badge === "changed" ? { changed: "true" } : badge && { badge }) };
  }

  async function load() {
    const asked = selection();
    // One more tells whether there is another page.
    const items = await api[asked.order ? "groups" : "items"]({ ...asked, limit: String(PAGE + 1) });
    if (JSON.stringify(asked) !== JSON.stringify(selection())) return;
    show([items.slice(0, PAGE), Object.keys(asked).length > 0]);
    next = items[PAGE - 1]?.cursor ?? "";
    byId("older").hidden = items.length <= PAGE;
    byId("newer").hidden = !cursors.length;
  }

  /** @param {string[]} pages */
  function turnTo(pages) {
    cursors = [...new Set(pages)];
    return load().catch(showError);
  }

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typing;
  form.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => turnTo([]), TYPING_MS);
  });
  onSubmit(form, () => turnTo([]));
  byId("older").addEventListener("click", () => turnTo([...cursors, next]).then(() => form.scrollIntoView()));
  byId("newer").addEventListener("click", () => turnTo(cursors.slice(0, -1)).then(() => form.scrollIntoView()));
  return load;
}

/** @param {Item} item */
function drawItem({ latest, checks }) {
  return h("li", {}, ...latest.map((check, at) => drawCheck(check, at ? 1 : checks, at > 0)));
}

/** Its checks are fetched when it is opened. @param {Group} group @param {() => unknown} reload */
function drawGroup({ id, count, first_seen, last_seen, latest }, reload) {
  const seen = t("list.seen", { count, first: dateAndTime(first_seen), last: dateAndTime(last_seen) });
  const members = h("div");
  const more = h("details", { class: "quiet" }, h("summary", {}, seen), members);
  /** @param {CheckSummary} check */
  const drawMember = (check) => {
    const row = drawCheck(check, 1, true);
    row.lastElementChild?.append(
      requestButton(t("list.split"), () => api.split(id, [check.id]).then(reload, showError)),
    );
    return row;
  };
  more.addEventListener("toggle", () =>
    api
      .checks({ group: String(id), limit: "200" })
      .then((checks) => fill(members, ...checks.map(drawMember)), showError),
  );
  return h("li", {}, drawCheck(latest, 1, false), count > 1 && more);
}

/** Each verdict stands under the words that it is about. @param {CheckSummary} check @param {number} count @param {boolean} isUnder */
function drawCheck(check, count, isUnder) {
  const about = [
    check.own_claim && t("report.ownClaim"),
    dateAndTime(check.checked_at),
    count > 1 && t("list.count", { count }),
    check.changed_from && t("list.changed"),
    check.correction && t("list.corrected"),
  ];
  return h(
    "div",
    { class: isUnder ? "listed under" : "listed" },
    h("p", { dir: "auto" }, h("a", { href: reportPath(check) }, check.own_claim ?? nameOf(check))),
    h("p", { class: "actions" }, chip(lookOf(check)), h("span", { class: "quiet" }, about.filter(Boolean).join(" · "))),
  );
}
