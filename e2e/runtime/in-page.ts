/** What the browser tests run in a page or a worker. */
import { type ContextOptions, createContext } from "warploom";
import { openBench } from "./devices.ts";

function pixelsOf(canvas: CanvasImageSource, width: number, height: number): number[] {
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(canvas, 0, 0);
  return [...context.getImageData(0, 0, width, height).data];
}

/** Shows 2 x 2 pictures of each kind, and gives the canvases' pixels. */
export async function presentPictures(device: ContextOptions["device"]): Promise<Record<string, number[]>> {
  using context = await createContext({ device });
  const pictures = {
    packed: context.upload(Uint32Array.of(0, 0x0000ff, 0x00ff00, 0xff0000, 0xffffff)).subarray(1),
    floats: context.upload(Float32Array.of(1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1)),
    grey: context.createImage({ width: 2, height: 2, type: "u8" }, Uint8Array.of(0, 85, 170, 255)),
  };
  const shown: Record<string, number[]> = {};
  for (const [name, picture] of Object.entries(pictures)) {
    const canvas = new OffscreenCanvas(2, 2);
    await context.queue.present(picture, canvas);
    shown[name] = pixelsOf(canvas.transferToImageBitmap(), 2, 2);
  }
  return shown;
}

/** Imports the same two pixels from each kind of source, which is gone before the command's turn. */
export async function importPictures(device: ContextOptions["device"]): Promise<number[][]> {
  using context = await createContext({ device });
  const pixels = new ImageData(Uint8ClampedArray.of(255, 0, 51, 255, 0, 255, 102, 255), 2, 1);
  const bitmap = await createImageBitmap(pixels);
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  context.queue.hostTask(() => {});
  const reads = [pixels, bitmap, frame].map((source) => {
    const image = context.createImage({ width: 2, channels: 4, type: "u8" });
    context.queue.importImage(image, source);
    return image.read();
  });
  frame.close();
  bitmap.close();
  return (await Promise.all(reads)).map((texels) => [...texels]);
}

export async function runSaxpy(): Promise<number[]> {
  const { context, module } = await openBench({ device: "webgpu" });
  const [x, y] = [context.upload(Float32Array.of(1, 2)), context.upload(Float32Array.of(10, 20))];
  context.queue.launch(module.kernels.saxpy, { grid: 1, block: 2 }, [2, 3, x, y]);
  return [...(await y.read())];
}

export async function fallBack(): Promise<{ kind: string; reasons: string[] }> {
  const reasons: string[] = [];
  using context = await createContext({ onFallback: (reason) => reasons.push(reason) });
  return { kind: context.device.kind, reasons };
}
