/** Pictures going to and from a canvas: their shapes and checks. */
import type { ImageShape } from "./backend.ts";
import { checkInteger, describe } from "./checks.ts";
import { UsageError } from "./errors.ts";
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
