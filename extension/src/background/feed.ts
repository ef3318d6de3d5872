// Looks a feed's posts up on the server. Neither the posts nor the answers are kept.

import { ratersOf } from "@web/evidence.js";
import { ratedWords } from "@web/published.js";
import { day, t } from "@web/strings.js";
import type { Post, PostMatch } from "@web/types.js";
import { look } from "@web/verdict.js";
import { type PostMark, pageIn } from "../messages";
import { connect } from "../settings";
import { isAutomatic } from "../sites";

const underway = new Map<string, AbortController>();

export async function match(tabId: number, id: string, posts: Post[]): Promise<PostMark[][]> {
  const stop = new AbortController();
  underway.set(id, stop);
  try {
    if (!(await isAutomatic(await pageIn(tabId)("locate")))) throw new Error("The site is not turned on.");
    return (await (await connect()).match(posts, stop.signal)).map(marksOf);
  } finally {
    underway.delete(id);
  }
}

export function cancelMatch(id: string): void {
  underway.get(id)?.abort();
}

/** The publisher's own rating, and never a tick or a cross of ours: the post may deny what it matches. */
function marksOf({ fact_checks, copies, outlets }: PostMatch): PostMark[] {
  const firsts = fact_checks.filter(
    (one, at) => at === fact_checks.findIndex(({ meaning }) => (meaning === "true") === (one.meaning === "true")),
  );
  return [
    ...firsts.map((one) => ({
      look: { ...look(one.meaning === "true" ? "checked_true" : "checked_before"), label: ratedWords(one) },
      url: one.url,
      detail: one.claim,
    })),
    ...copies.slice(0, firsts.length ? 0 : 1).map(({ url, title, date }) => ({
      look: { ...look("open_question"), label: date ? t("post.seenOn", { date: day(date) }) : t("post.seen") },
      url,
      detail: title || url,
    })),
    ...outlets.map((outlet) => ({
      look: {
        ...look(outlet.satire ? "satire" : "checked_before"),
        label: `${outlet.domain}: ${t(outlet.satire ? "rating.satire" : "rating.low")}`,
      },
      url: "",
      detail: ratersOf(outlet).join("; "),
    })),
  ];
}
