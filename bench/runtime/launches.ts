import type { Bench } from "../../e2e/runtime/devices.ts";
import { BatchSize, type BatchTuning, computeTuning } from "../../src/runtime/batch-size.ts";
import { rawLauncher } from "./raw-launches.ts";
import { type Line, race } from "./timing.ts";

const LAUNCHES = 20_480;
const GRAPH_LAUNCHES = 256;
const ROUNDS = 5;
const TRIPS = 10;
const shape = { grid: 1, block: 64 };

/** Launches of one block, each with another scalar than the last. `check` throws unless every one has had its effect. */
function workload({ context, module }: Bench): {
  launch(index: number): void;
  args(index: number): Parameters<typeof context.queue.launch>[2];
  ran(index: number): void;
  check(): Promise<void>;
} {
  const { saxpy } = module.kernels;
  const [x, y] = [context.upload(new Float32Array(64).fill(1)), context.allocate(Float32Array, 64)];
  let sum = 0;
  return {
    args: (index) => [64, index % 3, x, y],
    ran(index) {
      sum += index % 3;
    },
    launch(index) {
      context.queue.launch(saxpy, shape, [64, index % 3, x, y]);
      sum += index % 3;
    },
    async check() {
      const wrong = (await y.read()).find((value) => value !== sum);
      if (wrong !== undefined) throw new Error(`the launches added up to ${wrong}, not ${sum}`);
    },
  };
}

export async function timeLaunches(bench: Bench, baseline: boolean, shrink: number): Promise<Line[]> {
  const { context, module } = bench;
  const { queue } = context;
  const device = context.gpuDevice as GPUDevice;
  const count = GRAPH_LAUNCHES * Math.ceil(LAUNCHES / GRAPH_LAUNCHES / shrink);
  const few = count / 16;
  const work = workload(bench);
  const hasImmediates =
    !baseline && context.device.features.has("immediate_address_space") && device.limits.maxImmediateSize > 0;
  const raw = rawLauncher(device, hasImmediates);
  const graph = context.record((recorder) => {
    for (let index = 0; index < GRAPH_LAUNCHES; index++) recorder.launch(module.kernels.saxpy, shape, work.args(index));
  });
  const cell = context.allocate(Uint32Array, 1);
  const table = context.upload(BigUint64Array.of(cell.address));
  const launchAll = (launches: number): Promise<void> => {
    for (let index = 0; index < launches; index++) work.launch(index);
    return queue.finish();
  };
  await launchAll(16);
  await context.whenOptimized();

  const ms = await race(ROUNDS, {
    raw64: () => raw(count, 64),
    raw256: () => raw(count, 256),
    raw1024: () => raw(count, 1024),
    rawEach: () => raw(few, 1),
    launch: () => launchAll(count),
    replay() {
      for (let first = 0; first < count; first += GRAPH_LAUNCHES) {
        queue.replay(graph);
        for (let index = 0; index < GRAPH_LAUNCHES; index++) work.ran(index);
      }
      return queue.finish();
    },
    async rawWait() {
      for (let trip = 0; trip < TRIPS; trip++) await raw(40, 40);
    },
    async wait() {
      for (let trip = 0; trip < TRIPS; trip++) await launchAll(40);
    },
    gated() {
      for (let index = 0; index < few; index++)
        queue.launch(module.kernels.follow, { grid: 1, block: 1 }, [table, cell]);
      return queue.finish();
    },
  });
  await work.check();

  const [ideal, each] = [Math.min(ms.raw64, ms.raw256, ms.raw1024) / count, ms.rawEach / few];
  const [launch, replay] = [ms.launch / count, ms.replay / count];
  const us = (time: number): string => `${(1000 * time).toFixed(2)} µs`;
  return [
    {
      name: "raw, best batch",
      figure: `${us(ideal)} (64: ${us(ms.raw64 / count)}, 256: ${us(ms.raw256 / count)}, 1024: ${us(ms.raw1024 / count)})`,
    },
    { name: "raw, a submit each", figure: us(each) },
    {
      name: "launch",
      figure: `${us(launch)}, ${(launch / ideal).toFixed(2)} of the best batch`,
      met: launch <= 1.5 * ideal,
    },
    { name: "launch", figure: `1/${(each / launch).toFixed(1)} of a submit each`, met: launch <= each / 6 },
    {
      name: "graph replay",
      figure: `${us(replay)}, ${(replay / ideal).toFixed(2)} of the best batch`,
      met: replay <= 1.1 * ideal,
    },
    { name: "40 launches, awaited", figure: `${us(ms.wait / TRIPS)} (raw: ${us(ms.rawWait / TRIPS)})` },
    { name: "launch that can fault", figure: us(ms.gated / few) },
  ];
}

const fixed = (size: number): BatchTuning => ({ ...computeTuning, start: size, minimum: size, maximum: size });

const tunings: Record<string, BatchTuning> = {
  chosen: computeTuning,
  "Level Zero's": { start: 4, minimum: 1, maximum: 64, step: 1, fullThreshold: 8, earlyThreshold: 3 },
  ...Object.fromEntries([16, 64, 256, 1024].map((size) => [`fixed ${size}`, fixed(size)])),
};

/** Times each set of batching constants on one long burst, and on frames that are each waited for. */
export async function sweepTunings(bench: Bench, shrink: number): Promise<Line[]> {
  const { queue, core } = bench.context;
  const work = workload(bench);
  const count = Math.ceil(LAUNCHES / 2 / shrink);
  const frameSizes = [count, 500, 40].map((size) => Math.min(size, count));
  const figures: { size: number; launches: number; ms: Record<string, number> }[] = [];
  for (const size of frameSizes) {
    const frames = Math.min(10, Math.ceil(count / size));
    const contenders = Object.entries(tunings).map(([name, tuning]) => {
      const run = async (): Promise<void> => {
        core.scheduler.batches.compute.size = new BatchSize(tuning);
        for (let frame = 0; frame < frames; frame++) {
          for (let index = 0; index < size; index++) work.launch(index);
          await queue.finish();
        }
      };
      return [name, run] as const;
    });
    figures.push({ size, launches: size * frames, ms: await race(3, Object.fromEntries(contenders)) });
  }
  await work.check();
  return Object.keys(tunings).map((name) => ({
    name,
    figure: figures
      .map(({ size, launches, ms }) => `${((1000 * ms[name]) / launches).toFixed(2)} µs in frames of ${size}`)
      .join(", "),
  }));
}
