import { type Look, look, lookOf, type StateName } from "@web/verdict.js";
import type { TabState } from "./messages";

const NAMED_PROBLEMS = [
  "not_an_article",
  "no_post",
  "no_image",
  "no_video",
  "protected_video",
  "ad_playing",
  "unreachable",
  "key_required",
];

export function lookOfTab({ check, problem }: TabState): Look {
  if (problem) return look(NAMED_PROBLEMS.includes(problem.code) ? (problem.code as StateName) : "failed");
  return check ? lookOf(check) : look("checking");
}

export function isRunning({ check, problem }: TabState): boolean {
  return !problem && (check?.status ?? "running") === "running";
}
