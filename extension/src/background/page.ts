// The worker's dealings with the page in a tab.

import { browser } from "wxt/browser";
import { jpegOf } from "../jpeg";
import { type Crop, ignore, pageIn, type Reading, type Target } from "../messages";
import { asFields, FRAME_SIDE, sampleLive } from "../sampling";

// The build copies it as it is, and so does not list it among its own scripts.
const READABILITY = "/vendor/Readability.js" as "/page.js";

/** Puts our script into the page, if it is not there. False if the browser does not allow that. */
export async function enter(tabId: number): Promise<boolean> {
  if (await pageIn(tabId)("locate").catch(ignore)) return true;
  const target = { tabId };
  const entered = await browser.scripting
    .executeScript({ target, files: [READABILITY, "/page.js"], injectImmediately: true })
    .catch(ignore);
  return Boolean(entered);
}

/** Inserted by the browser, since a page's policy may forbid a style element. It restyles the whole page. */
export async function styleMarks(tabId: number): Promise<void> {
  await browser.scripting.insertCSS({ target: { tabId }, files: ["/highlight.css"] }).catch(ignore);
}

export async function read(tabId: number, target: Target, automatic: boolean): Promise<Reading> {
  const { crop, needsShots, ...reading } = await pageIn(tabId)("read", { target, automatic });
  if (needsShots) return withShots(tabId, reading);
  if (!crop || !reading.request) return reading;
  const image = await photograph(tabId, crop).catch(ignore);
  if (!image && target.type === "image")
    return { ...reading, request: undefined, problem: { code: "no_image", message: "" } };
  return { ...reading, request: { ...reading.request, image } };
}

async function withShots(tabId: number, reading: Reading): Promise<Reading> {
  const frames = await sampleLive(
    () => pageIn(tabId)("videoMoment", reading.identity),
    async ({ crop }) => crop && photograph(tabId, crop, FRAME_SIDE),
  );
  if (!frames.length) return { ...reading, request: undefined, problem: { code: "no_video", message: "" } };
  return { ...reading, request: { ...reading.request, ...asFields(frames) } };
}

/** Cuts an image out of a picture of the tab. Only the cut leaves this function. */
async function photograph(tabId: number, crop: Crop, side?: number): Promise<string | undefined> {
  const { active, windowId } = await browser.tabs.get(tabId);
  if (!active) return undefined;
  const shot = await fetch(await browser.tabs.captureVisibleTab(windowId));
  // The reader may have switched tabs meanwhile.
  if (!(await browser.tabs.get(tabId)).active) return undefined;
  const picture = await createImageBitmap(await shot.blob());
  const { width, height } = picture;
  return jpegOf(picture, crop.left * width, crop.top * height, crop.width * width, crop.height * height, side);
}
