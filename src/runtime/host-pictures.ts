/** Moves pictures through a 2D canvas. A backend without WebGPU imports this, so that only its users download it. */
import type { HostPictures, ImageShape } from "./backend.ts";
import type { Canvas, ImageSource } from "./display.ts";
import { UsageError } from "./errors.ts";

function context2d(canvas: Canvas): CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D {
  const context = (canvas as OffscreenCanvas).getContext("2d");
  if (!context) throw new UsageError("the canvas already has a context that is not 2D; give the emulator a new canvas");
  return context;
}

function painterFor(canvas: Canvas, { width, height, channels, type }: ImageShape): (pixels: Uint8Array) => void {
  const target = context2d(canvas);
  return ({ buffer }) => {
    const values = type === "f32" ? new Float32Array(buffer) : new Uint8Array(buffer);
    const scale = type === "f32" ? 255 : 1;
    const pixels = new Uint8ClampedArray(4 * width * height).map((_, index) => {
      const channel = channels === 1 ? 0 : index % 4;
      if (index % 4 === 3) return 255;
      return channel < channels ? scale * values[(index >> 2) * channels + channel] : 0;
    });
    const picture = new OffscreenCanvas(width, height);
    context2d(picture).putImageData(new ImageData(pixels, width, height), 0, 0);
    target.imageSmoothingEnabled = false;
    target.drawImage(picture, 0, 0, canvas.width, canvas.height);
  };
}

function texelsOnHost(source: ImageSource, { width, height, channels, type }: ImageShape): Uint8Array | Float32Array {
  if ("createView" in source || type === "f16")
    throw new UsageError("the emulator imports no GPUTexture, and nothing as f16");
  const context = context2d(new OffscreenCanvas(width, height));
  if (source instanceof ImageData) context.putImageData(source, 0, 0);
  else context.drawImage(source, 0, 0);
  const bytes = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 < channels);
  return type === "f32" ? Float32Array.from(bytes, (byte) => byte / 255) : new Uint8Array(bytes.buffer);
}

export const hostPictures: HostPictures = { painterFor, texelsOnHost };
