import { dataUrlOf, jpegOf } from "../jpeg";
import type { Crop } from "../messages";

const MIN_WIDTH = 280;
const MIN_HEIGHT = 140;
const MAX_PIXELS_FROM_HEADLINE = 900;
// The server compares pictures at this size.
const SMALL_SIDE = 480;
const MAX_SIGNED_BYTES = 4_000_000;
const FILE_MS = 1500;

function isLarge(image: HTMLImageElement): boolean {
  return image.naturalWidth >= MIN_WIDTH && image.width >= MIN_WIDTH && image.height >= MIN_HEIGHT;
}

export function largestImage(images: Iterable<HTMLImageElement>): HTMLImageElement | undefined {
  return [...images].filter(isLarge).sort((a, b) => b.width * b.height - a.width * a.height)[0];
}

/** The largest picture close to the headline, in the same column. */
export function leadImage(headline: HTMLElement | undefined): HTMLImageElement | undefined {
  if (!headline) return undefined;
  const around = headline.getBoundingClientRect();
  const near = [...document.images].filter((image) => {
    const { top, left, right } = image.getBoundingClientRect();
    const close = Math.abs(top - around.top) < MAX_PIXELS_FROM_HEADLINE;
    return close && left < around.right && right > around.left && !image.closest("aside, nav, footer");
  });
  return largestImage(near);
}

/** The picture itself if the page may export it; else where it stands, for the worker to photograph. */
export async function capture(image: HTMLImageElement | undefined): Promise<{ image?: string; crop?: Crop }> {
  if (!image) return {};
  try {
    const bitmap = await createImageBitmap(image);
    return { image: await jpegOf(bitmap, 0, 0, bitmap.width, bitmap.height) };
  } catch {
    return { crop: visiblePart(image, image.parentElement) };
  }
}

/** For a feed, whose pictures are mostly on another host of the site. */
export async function smallCopy(image: HTMLImageElement): Promise<string | undefined> {
  const copy = async (source: ImageBitmapSource) => {
    const bitmap = await createImageBitmap(source);
    return jpegOf(bitmap, 0, 0, bitmap.width, bitmap.height, SMALL_SIDE);
  };
  return fileOf(image)
    .then(copy)
    .catch(() => undefined);
}

/** The file as it is, if it may carry Content Credentials, which a copy would lose. */
export async function signedFile(image: HTMLImageElement): Promise<string | undefined> {
  const file = await fileOf(image).catch(() => undefined);
  const fits = file && /^image\/(jpeg|png|webp|avif)$/.test(file.type) && file.size <= MAX_SIGNED_BYTES;
  return fits && (await file.text()).includes("c2pa") ? dataUrlOf(file) : undefined;
}

/** The browser has it already. Rejects if its host does not let scripts read it. */
async function fileOf({ currentSrc }: HTMLImageElement): Promise<Blob> {
  return (await fetch(currentSrc, { cache: "force-cache", signal: AbortSignal.timeout(FILE_MS) })).blob();
}

/** `frame` holds what may lie over the picture, such as its caption or a player's controls. */
export function visiblePart(image: HTMLElement, frame: HTMLElement | null): Crop | undefined {
  const box = image.getBoundingClientRect();
  const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
  const [width, height] = [Math.min(innerWidth, box.right) - left, Math.min(innerHeight, box.bottom) - top];
  if (width <= 0 || height <= 0 || width * height < 0.6 * box.width * box.height) return undefined;
  // A dialog or a bar that covers the picture would be photographed with it.
  const steps = [0.03, 0.5, 0.97];
  const onTop = steps.flatMap((x) => steps.map((y) => document.elementFromPoint(left + x * width, top + y * height)));
  if (!onTop.every((element) => element && (frame?.contains(element) || element.contains(image)))) {
    return undefined;
  }
  return { left: left / innerWidth, top: top / innerHeight, width: width / innerWidth, height: height / innerHeight };
}

/** Alt text is no caption: it describes the picture, often by machine, and would be checked in place of its words. */
export function captionOf(image: HTMLImageElement): string {
  return image.closest("figure")?.querySelector("figcaption")?.innerText ?? "";
}
