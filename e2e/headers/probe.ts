/** Runs the CUDA files of this folder, whose notes (see probe.cuh) become one line each: a digest, a size and a text. */
import { createHash } from "node:crypto";
import { type Context, createContext } from "warploom";

export const THREADS = 512;
const MOST_NOTES = 2048;

export const probes = ["dialect", "maths", "intrinsics", "narrow-floats", "groups", "matrices", "images", "cub"];
export const sourceOf = (probe: string): string => `e2e/headers/${probe}.cu`;
export const expectedOf = (probe: string): string => `e2e/headers/${probe}.txt`;

export interface Notes {
  readonly texts: readonly string[];
  /** A value for each thread, for each text. */
  readonly cells: BigUint64Array;
}

function images(context: Context) {
  const values = Array.from({ length: 4 * THREADS }, (_, i) => Math.imul(i, 0x9e3779b9));
  const size = { width: 32, height: 16, channels: 4 };
  const floats = Float32Array.from(values);
  const sampled = [
    context.createImage({ ...size, type: "i8" }, Int8Array.from(values)),
    context.createImage({ ...size, type: "u8" }, Uint8Array.from(values)),
    context.createImage({ ...size, type: "i16" }, Int16Array.from(values)),
    context.createImage({ ...size, type: "u16" }, Uint16Array.from(values)),
    context.createImage({ ...size, type: "i32" }, Int32Array.from(values)),
    context.createImage({ ...size, type: "u32" }, Uint32Array.from(values)),
    context.createImage(size, floats),
    context.createImage({ width: THREADS, channels: 4 }, floats),
    context.createImage({ width: 8, height: 8, depth: 8, channels: 4 }, floats),
  ];
  return [...sampled.map((image) => image.texture()), context.createImage({ ...size, type: "u32" })];
}

export async function runOnEmulator(probe: string, ptx: string): Promise<Notes> {
  let printed = "";
  using context = await createContext({ device: "emulator", onPrint: (text) => (printed += text) });
  const module = await context.loadModule(ptx);
  const cells = context.allocate(BigUint64Array, MOST_NOTES * THREADS);
  const shape = { grid: THREADS / 128, block: [16, 8], cooperative: true } as const;
  await context.queue.launch(module.kernel("check"), shape, [cells, ...(probe === "images" ? images(context) : [])]);
  return { texts: printed.trimEnd().split("\n"), cells: await cells.read() };
}

/** Reads what a file's `main` prints. */
export function parseHostOutput(output: string): Notes {
  const [texts, cells] = output.split("\ncells ").map((part) => part.trim());
  return { texts: texts.split("\n"), cells: BigUint64Array.from(cells.split(" "), (hex) => BigInt(`0x${hex}`)) };
}

export function linesOf({ texts, cells }: Notes): string[] {
  return texts.map((text, row) => {
    const digest = createHash("sha256").update(cells.subarray(row * THREADS, (row + 1) * THREADS));
    return `${digest.digest("hex").slice(0, 8)} ${text}`;
  });
}
