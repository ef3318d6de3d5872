// The worked example: an invented story that brings its own evidence, so it works whatever was chosen above.

import { type Api, asApiError } from "@web/api.js";
import { fill, h, requestButton } from "@web/dom.js";
import { mountReport } from "@web/report.js";
import type { Check, CheckRequest } from "@web/types.js";
import { browser } from "wxt/browser";
import { ignore } from "../../messages";

const say = browser.i18n.getMessage;

export function offerExample(place: HTMLElement, api: Api, examples: CheckRequest[]): void {
  const story = examples.find(({ evidence }) => evidence?.length);
  if (!story) return;
  const [report, failure] = [h("article", { hidden: "" }), h("p", { role: "alert" })];
  const showReport = mountReport(report, {
    recheck: async ({ id }, changes) => void follow(Promise.resolve(await api.recheck(id, changes))),
    feedback: ({ id }, feedback) => api.feedback(id, feedback),
    seek: async () => ignore(),
  });
  let latest: Promise<Check>;

  async function follow(started: Promise<Check>): Promise<void> {
    latest = started;
    fill(failure);
    try {
      for await (const check of api.follow((await started).id)) {
        if (latest !== started) return;
        showReport(check);
        report.hidden = false;
      }
    } catch (error) {
      fill(failure, asApiError(error).message);
    }
  }

  const check = () => follow(api.check({ ...story, depth: "evidence", private: true }));
  fill(
    place,
    h("p", {}, say("exampleIntro")),
    h("blockquote", { class: "story" }, h("h3", {}, story.title), h("p", {}, story.text?.split("\n")[0])),
    h("p", {}, requestButton(say("exampleCheck"), check, { class: "primary" })),
    failure,
    report,
  );
}
