import type { Context } from "warploom";
import { MAP_READ, STORAGE_USAGE, Usage } from "../../src/webgpu/flags.ts";
import { type Line, race } from "./timing.ts";

const ROUNDS = 5;

/** Raw WebGPU at its best: its buffers exist already, and the host array is reused. */
export async function timeTransfers(context: Context, shrink: number): Promise<Line[]> {
  const device = context.gpuDevice as GPUDevice;
  const size = 4 * Math.floor(Math.min(2 ** 28 / shrink, context.limits.maxAllocationBytes) / 4);
  const data = new Uint32Array(size / 4);
  for (let index = 0; index < data.length; index += 1021) data[index] = index;
  const into = new Uint32Array(data.length);
  const array = context.allocate(Uint32Array, data.length);
  const buffer = device.createBuffer({ size, usage: STORAGE_USAGE });
  const staging = device.createBuffer({ size, usage: Usage.mapRead | Usage.copyTarget });

  const ms = await race(ROUNDS, {
    rawUp() {
      device.queue.writeBuffer(buffer, 0, data);
      return device.queue.onSubmittedWorkDone();
    },
    up: async () => array.write(data),
    async rawDown() {
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
      device.queue.submit([encoder.finish()]);
      await staging.mapAsync(MAP_READ);
      into.set(new Uint32Array(staging.getMappedRange()));
      staging.unmap();
    },
    down: () => array.read(into),
  });
  await array.read(into.fill(1));
  if (into.some((value, index) => value !== data[index])) throw new Error("the download differs from the upload");
  for (const each of [buffer, staging]) each.destroy();

  const rate = (time: number): string => `${(size / time / 1e6).toFixed(2)} GB/s`;
  const line = (name: string, ours: number, raw: number): Line => ({
    name: `${name} ${Math.round(size / 2 ** 20)} MB`,
    figure: `${rate(ours)}, ${Math.round((100 * raw) / ours)}% of raw (${rate(raw)})`,
    met: raw / ours >= 0.9,
  });
  return [line("upload", ms.up, ms.rawUp), line("download", ms.down, ms.rawDown)];
}
