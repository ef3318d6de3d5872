const MAX_SIDE = 1024;

/** A part of a picture as a small JPEG data URL. Rejects if the picture is another site's and may not be exported. */
export async function jpegOf(
  source: CanvasImageSource,
  x: number,
  y: number,
  width: number,
  height: number,
  side = MAX_SIDE,
) {
  const scale = Math.min(1, side / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const context = canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(source, x, y, width, height, 0, 0, canvas.width, canvas.height);
  return dataUrlOf(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 }));
}

export async function dataUrlOf(file: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return reader.result as string;
}
