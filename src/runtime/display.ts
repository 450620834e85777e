/** Pictures going to and from a canvas: their checks, and how a device without WebGPU moves them. */
import type { ImageShape } from "./backend.ts";
import { checkInteger, describe } from "./checks.ts";
import { UsageError } from "./errors.ts";
import type { TypedArray } from "./host-data.ts";
import { DeviceImage } from "./image.ts";
import type { DeviceMemory } from "./memory.ts";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type ImageSource = GPUTexture | GPUCopyExternalImageSource;

export function shapeOfImage({ width, height, depth, channels, channelType: type, label }: DeviceImage): ImageShape {
  if (depth === 1 && (type === "u8" || type === "f32" || type === "f16")) return { width, height, channels, type };
  throw new UsageError(`${label} is not a picture: it must be 2D, and of u8, f16 or f32`);
}

/** An array holds floats from 0 to 1 or bytes, one or four for each pixel. */
export function shapeOfPicture(memory: DeviceMemory, width: number, height: number): ImageShape {
  if (memory instanceof DeviceImage && memory.channelType !== "f16") return shapeOfImage(memory);
  const type = memory.type.name === "Float32Array" ? "f32" : "u8";
  const pixels = checkInteger("width", width, 1) * checkInteger("height", height, 1);
  const channels = memory.byteLength / (type === "f32" ? 4 : 1) / pixels;
  const isShowable = !(memory instanceof DeviceImage) && memory.range.width === memory.byteLength;
  if (isShowable && (channels === 1 || channels === 4)) return { width, height, channels, type };
  throw new UsageError(
    `${memory.label} is not ${width} x ${height} contiguous pixels of grey or RGBA, as bytes or f32`,
  );
}

export function sizeOfSource(source: ImageSource): [width: number, height: number] {
  if (typeof source !== "object" || source === null) {
    throw new UsageError(`expected a GPUTexture, bitmap, canvas, video or video frame, not ${describe(source)}`);
  }
  if ("displayWidth" in source) return [source.displayWidth, source.displayHeight];
  if ("videoWidth" in source) return [source.videoWidth, source.videoHeight];
  if ("naturalWidth" in source) return [source.naturalWidth, source.naturalHeight];
  return [source.width, source.height];
}

function context2d(canvas: Canvas): CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D {
  const context = (canvas as OffscreenCanvas).getContext("2d");
  if (!context) throw new UsageError("the canvas already has a context that is not 2D; give the emulator a new canvas");
  return context;
}

/** Returns a function that draws the pixels, stretched over the canvas. */
export function painterFor(canvas: Canvas, { width, height, channels, type }: ImageShape): (data: TypedArray) => void {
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

export function texelsOnHost(
  source: ImageSource,
  { width, height, channels, type }: ImageShape,
): Uint8Array | Float32Array {
  if ("createView" in source || type === "f16")
    throw new UsageError("the emulator imports no GPUTexture, and nothing as f16");
  const context = context2d(new OffscreenCanvas(width, height));
  if (source instanceof ImageData) context.putImageData(source, 0, 0);
  else context.drawImage(source, 0, 0);
  const bytes = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 < channels);
  return type === "f32" ? Float32Array.from(bytes, (byte) => byte / 255) : new Uint8Array(bytes.buffer);
}
