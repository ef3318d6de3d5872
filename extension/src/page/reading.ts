// Turns what the reader chose into a request. Nothing else of the page goes into it.

import { requestForText } from "@web/typed.js";
import type { CheckRequest } from "@web/types.js";
import type { Reading, Target } from "../messages";
import { pause } from "../sampling";
import { findArticle, findHeadline } from "./article";
import { captionOf, capture, largestImage, leadImage } from "./images";
import { findPost } from "./posts";
import { findVideo, isBeingWatched, videoChanges, videoSite } from "./video/player";
import { readVideo } from "./video/reading";

const SETTLE_MS = 400;
const SETTLE_TRIES = 10;

let lastRead: { pageUrl: string; text?: string } | undefined;

/** A fragment is a place in the page, unless a single-page site uses it as a route. */
function address(): string {
  return location.origin + location.pathname + location.search + (/^#!?\//.test(location.hash) ? location.hash : "");
}

/** Names what the page shows. Another video at the same address counts as another page. */
export function pageUrl(): string {
  const changes = videoChanges();
  return changes ? `${address()} (${changes})` : address();
}

export async function readTarget(target: Target, automatic: boolean, onVideo: () => void): Promise<Reading> {
  const url = pageUrl();
  // A local file's address would give away its path.
  const own = url.startsWith("http") ? address() : undefined;
  const video =
    target.type === "video" ? findVideo(target.url) : target.type === "page" && (await mainVideo(automatic));
  if (video || target.type === "video") {
    const reading = video ? await readVideo(video, onVideo) : { problem: { code: "no_video", message: "" } };
    if (pageUrl() !== url) throw new Error("The video changed while it was being read.");
    return { ...reading, pageUrl: url, request: reading.request && { ...reading.request, url: own } };
  }
  const found = target.type === "page" ? await readArticle(url, automatic) : readPart(target);
  if (pageUrl() !== url) throw new Error("The page changed while it was being read.");
  if (typeof found === "string") return { pageUrl: url, problem: { code: found, message: "" } };
  const { image, crop } = await capture(found.image);
  if (target.type === "image" && !image && !crop) return { pageUrl: url, problem: { code: "no_image", message: "" } };
  return { pageUrl: url, request: { ...found.request, url: found.request.url || own, image }, crop };
}

/** The video, if that and not an article is what the reader has come for. */
async function mainVideo(automatic: boolean): Promise<HTMLVideoElement | undefined> {
  const isForVideo = videoSite().isForVideo();
  for (let tries = 0; isForVideo && tries < SETTLE_TRIES && !findVideo(); tries++) await pause(SETTLE_MS);
  const video = findVideo();
  if (!video || isForVideo) return video;
  const isWatched = isBeingWatched(video);
  return (automatic ? isWatched && !findArticle() : isWatched || !findArticle()) ? video : undefined;
}

type Found = { request: CheckRequest; image?: HTMLImageElement } | "not_an_article" | "no_post" | "no_image";

async function readArticle(url: string, automatic: boolean): Promise<Found> {
  let article = findArticle();
  // A single-page site changes its address first and its article later.
  const isStale = () => lastRead !== undefined && lastRead.pageUrl !== url && lastRead.text === article?.text;
  for (let tries = 0; automatic && tries < SETTLE_TRIES && (!article || isStale()); tries++) {
    await pause(SETTLE_MS);
    article = findArticle();
  }
  if (automatic && article && isStale()) throw new Error("The page still shows the last address's article.");
  lastRead = { pageUrl: url, text: article?.text };
  return article ? { request: article, image: leadImage(findHeadline(article.title)) } : "not_an_article";
}

function readPart(target: Exclude<Target, { type: "page" | "video" }>): Found {
  if (target.type === "selection") return { request: requestForPart(target.text) };
  if (target.type === "image") {
    const image = [...document.images].find(({ currentSrc, src }) => [currentSrc, src].includes(target.url));
    return image ? { request: requestForPart(captionOf(image)), image } : "no_image";
  }
  const post = findPost(target.elementId);
  const image = post && largestImage(post.element.querySelectorAll("img"));
  return post && (post.text || image) ? { request: { ...requestForPart(post.text), url: post.url }, image } : "no_post";
}

/** The screen knows whole articles only, so a long excerpt goes on to the evidence however it reads. */
function requestForPart(text: string): CheckRequest {
  const request = requestForText(text);
  return request.kind === "claim" ? request : { ...request, depth: "evidence" };
}
