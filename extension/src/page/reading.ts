// Turns what the reader chose into a request. Nothing else of the page goes into it.

import { requestForText } from "@web/typed.js";
import type { CheckRequest } from "@web/types.js";
import { type Identity, identifyArticle, isSamePlace, routeOf } from "../identity";
import type { Reading, Target } from "../messages";
import { pause } from "../sampling";
import { type Article, findArticle, findHeadline, forgetArticle } from "./article";
import { showsFeed } from "./feed/sites";
import { captionOf, capture, largestImage, leadImage, signedFile } from "./images";
import { kindAroundVideo, kindOfPage } from "./kind/kind";
import { findPost } from "./posts";
import { html5 } from "./video/html5";
import { findVideo, isBeingWatched, videoSite } from "./video/player";
import { readVideo } from "./video/reading";
import { playerOf } from "./video/recognition";

const SETTLE_MS = 400;
const SETTLE_TRIES = 10;

type Found = { request: CheckRequest; image?: HTMLImageElement; article?: Article } | string;
type OnVideo = (identity: Identity) => void;

let lastRead: { address: string; text?: string } | undefined;

export function address(): string {
  return `${location.protocol}//${location.host}${location.pathname}${location.search}${routeOf(location)}`;
}

/** The video, if that and not an article is what the reader has come for. */
export function mainVideo(automatic: boolean): HTMLVideoElement | undefined {
  const video = findVideo();
  if (!video || videoSite().isForVideo()) return video;
  return (automatic ? !video.paused && !findArticle() : isBeingWatched(video) || !findArticle()) ? video : undefined;
}

export async function readTarget(target: Target, automatic: boolean, onVideo: OnVideo): Promise<Reading> {
  const start = address();
  forgetArticle();
  const reading = await readAt(start, target, automatic, onVideo);
  const { video } = reading.identity;
  if (!isSamePlace(start, address()) || (video && !playerOf(video)))
    throw new Error("The page changed as it was read.");
  // A local file's address would give away its path.
  const own = start.startsWith("http") ? address() : undefined;
  return { ...reading, request: reading.request && { ...reading.request, url: reading.request.url || own } };
}

async function readAt(address: string, target: Target, automatic: boolean, onVideo: OnVideo): Promise<Reading> {
  const player = await playerFor(target, automatic);
  const around = player && automatic && videoSite() === html5 && kindAroundVideo();
  if (around) return { slot: "article", identity: { address }, problem: { code: around, message: "" } };
  if (player) {
    const { video, ...reading } = await readVideo(player, (video) => onVideo({ address, video }));
    return { ...reading, slot: "video", identity: { address, video } };
  }
  const isArticle = target.type === "page" || target.type === "article";
  const slot = isArticle ? "article" : target.type === "video" ? "video" : "part";
  const refused = (code: string): Reading => ({ slot, identity: { address }, problem: { code, message: "" } });
  const found = isArticle ? await readArticle(address, automatic, "anyway" in target) : readPart(target);
  // A video may have started while we waited for an article.
  if (found === "not_an_article" && automatic && mainVideo(true)) return readAt(address, target, automatic, onVideo);
  if (typeof found === "string") return refused(found);
  const signed = slot === "part" && found.image && (await signedFile(found.image));
  const { image, crop } = signed ? { image: signed, crop: undefined } : await capture(found.image);
  if (target.type === "image" && !image && !crop) return refused("no_image");
  const identity = { address, article: found.article && identifyArticle(found.article) };
  return { slot, identity, request: { ...found.request, image }, crop };
}

async function playerFor(target: Target, automatic: boolean): Promise<HTMLVideoElement | undefined> {
  if (target.type === "video")
    return (target.checked?.video && playerOf(target.checked.video)) || findVideo(target.url);
  if (target.type !== "page") return undefined;
  for (let tries = 0; tries < SETTLE_TRIES && !findVideo() && videoSite().isForVideo(); tries++) await pause(SETTLE_MS);
  return target.prefersArticle && !videoSite().isForVideo() && findArticle() ? undefined : mainVideo(automatic);
}

async function readArticle(address: string, automatic: boolean, anyway: boolean): Promise<Found> {
  let article = findArticle();
  // A single-page site changes its address first and its article later.
  const isStale = () => lastRead && !isSamePlace(lastRead.address, address) && lastRead.text === article?.text;
  for (let tries = 0; automatic && tries < SETTLE_TRIES && (!article || isStale()); tries++) {
    await pause(SETTLE_MS);
    article = findArticle();
  }
  if (automatic && article && isStale()) throw new Error("The page still shows the last address's article.");
  lastRead = { address, text: article?.text };
  if (automatic && showsFeed()) return "front_page";
  if (!article) return "not_an_article";
  const headline = findHeadline(article.title);
  const kind = anyway ? "article" : kindOfPage(article, headline);
  // Unasked, only what is plainly an article leaves the browser.
  if (kind === "unclear" && automatic) return "not_an_article";
  return kind === "article" || kind === "unclear" ? { request: article, article, image: leadImage(headline) } : kind;
}

function readPart(target: Exclude<Target, { type: "page" | "article" }>): Found {
  switch (target.type) {
    case "video":
      return "no_video";
    case "image": {
      const image = [...document.images].find(({ currentSrc, src }) => [currentSrc, src].includes(target.url));
      return image ? { request: requestForPart(captionOf(image)), image } : "no_image";
    }
    case "post": {
      const post = findPost(target.elementId);
      const image = post && largestImage(post.images);
      return post && (post.text || image)
        ? { request: { ...requestForPart(post.text), url: post.url }, image }
        : "no_post";
    }
    default:
      return { request: requestForPart(target.text) };
  }
}

/** The screen knows whole articles only, so a long excerpt goes on to the evidence however it reads. */
function requestForPart(text: string): CheckRequest {
  const request = requestForText(text);
  return request.kind === "claim" ? request : { ...request, depth: "evidence" };
}
