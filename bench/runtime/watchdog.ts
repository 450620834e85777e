/** Gives a device five seconds of work in several forms, and finds the longest that it spends on one submission. */
import { type Context, createContext, type Kernel, type Recorder } from "warploom";
import { watchSubmissions } from "../../e2e/runtime/submissions.ts";
import type { Line } from "./timing.ts";

const WORK_MS = 5000;
const LIMIT_MS = 500;
const BURST = 500;
const BLOCKS_PER_UNIT = 256;

/** Each thread takes `steps` steps of a xorshift generator. */
const ptx = `.version 8.0
.target sm_80
.address_size 64
.visible .entry churn(.param .u64 out, .param .u32 steps) {
  .reg .pred more;
  .reg .u32 x, y, left;
  .reg .u64 address;
  ld.param.u64 address, [out];
  ld.param.u32 left, [steps];
  mov.u32 x, %tid.x;
  mov.u32 y, %ctaid.x;
  mad.wide.u32 address, y, 4, address;
  mad.lo.u32 x, y, 1024, x;
again:
  shl.b32 y, x, 13; xor.b32 x, x, y;
  shr.u32 y, x, 17; xor.b32 x, x, y;
  shl.b32 y, x, 5; xor.b32 x, x, y;
  sub.u32 left, left, 1;
  setp.ne.u32 more, left, 0;
  @more bra again;
  red.global.xor.b32 [address], x;
  ret;
}`;

type Target = Context["queue"] | Recorder;

interface Rig {
  readonly context: Context;
  launch(target: Target, steps: number): void;
  /** A submission lasts from its call, or the end of the one before, to its own end. */
  time(work: () => void): Promise<{ totalMs: number; longestMs: number; submissions: number }>;
}

/** A new context, which knows nothing of the kernel's cost. */
async function openRig(baseline: boolean): Promise<Rig> {
  const context = await createContext({ device: "webgpu", baseline, specialize: false });
  const device = context.gpuDevice as GPUDevice;
  const churn: Kernel = (await context.loadModule(ptx)).kernels.churn;
  const shape = { grid: BLOCKS_PER_UNIT * context.limits.computeUnits, block: 128 };
  const out = context.allocate(Uint32Array, shape.grid);
  await churn.compile(shape, [out, 1]);
  let durations: Promise<number>[] = [];
  let lastEnd = 0;
  watchSubmissions(device, () => {
    const submitted = performance.now();
    const duration = (): number => {
      const start = Math.max(submitted, lastEnd);
      lastEnd = performance.now();
      return lastEnd - start;
    };
    durations.push(device.queue.onSubmittedWorkDone().then(duration));
  });
  return {
    context,
    launch: (target, steps) => void target.launch(churn, shape, [out, Math.ceil(steps)]),
    async time(work) {
      durations = [];
      work();
      await context.queue.finish();
      const all = await Promise.all(durations);
      return { totalMs: all.reduce((a, b) => a + b), longestMs: Math.max(...all), submissions: all.length };
    },
  };
}

/** How many steps make a launch take a millisecond. */
async function calibrate(baseline: boolean, sampleMs: number): Promise<number> {
  const { context, launch, time } = await openRig(baseline);
  for (let steps = 16; ; steps *= 2) {
    const { totalMs } = await time(() => launch(context.queue, steps));
    if (steps === 16 || totalMs < sampleMs) continue;
    context.dispose();
    return steps / totalMs;
  }
}

export async function timeSubmissions(baseline: boolean, shrink: number): Promise<Line[]> {
  const steps = (WORK_MS / shrink) * (await calibrate(baseline, 200 / shrink));
  const lines: Line[] = [];
  const report = async (name: string, rig: Rig, work: () => void): Promise<void> => {
    const { totalMs, longestMs, submissions } = await rig.time(work);
    const figure = `${totalMs.toFixed(0)} ms in ${submissions} submissions, the longest ${longestMs.toFixed(0)} ms`;
    lines.push({ name, figure, met: longestMs <= LIMIT_MS });
  };
  const burst = ({ launch }: Rig, target: Target): void => {
    for (let index = 0; index < BURST; index++) launch(target, steps / BURST);
  };
  const [single, many, recorded] = [await openRig(baseline), await openRig(baseline), await openRig(baseline)];
  await report("a first launch", single, () => single.launch(single.context.queue, steps));
  await single.time(() => single.launch(single.context.queue, 1));
  await report("again, after a short one", single, () => single.launch(single.context.queue, steps));
  await report(`${BURST} first launches`, many, () => burst(many, many.context.queue));
  const graph = recorded.context.record((recorder) => burst(recorded, recorder));
  await report("a graph's first replay", recorded, () => recorded.context.queue.replay(graph));
  for (const { context } of [single, many, recorded]) context.dispose();
  return lines;
}
