/** How launches are cut into submissions. The host's clock is the test's, so no result depends on the device's speed. */
import { expect, onTestFinished, test, vi } from "vitest";
import { KernelFault } from "warploom";
import { openBench } from "./devices.ts";
import { watchSubmissions } from "./submissions.ts";

const BLOCKS = 65536;

/** At `baseline` a context has no timestamps, and times launches by `performance.now()`. */
async function open() {
  const { context, module, printed } = await openBench({ device: "webgpu", baseline: true, specialize: false });
  const clock = { now: 0, msPerBlock: 0 };
  const spy = vi.spyOn(performance, "now").mockImplementation(() => clock.now);
  onTestFinished(() => {
    spy.mockRestore();
    context.dispose();
  });
  let blocks: number[] = [];
  watchSubmissions(context.gpuDevice, (workgroups) => {
    if (workgroups > 0) blocks.push(workgroups);
    clock.now += workgroups * clock.msPerBlock;
  });
  /** The blocks in each submission of some work. */
  const submissionsOf = async (work: () => unknown) => {
    blocks = [];
    work();
    await context.queue.finish();
    return blocks;
  };
  const { kernels } = module;
  const array = context.allocate(Uint32Array, BLOCKS);
  const mix = (target, grid: number, salt = 1) =>
    target.launch(kernels.mix, { grid, block: 1 }, [array, array, 1, salt]);
  return { context, queue: context.queue, kernels, printed, clock, submissionsOf, array, mix };
}

const repeat = (times: number, action: () => unknown) => Array.from({ length: times }, action);

test("a first launch is sliced and covers its grid once; when it proves short, the next is whole", async () => {
  const { queue, kernels, submissionsOf, array } = await open();
  const launch = () => queue.launch(kernels.count_blocks, { grid: [100, 13, 50], block: 1 }, [array]);
  expect(Math.max(...(await submissionsOf(launch)))).toBeLessThan(65000 / 60);
  expect(await submissionsOf(launch)).toEqual([65000]);
  expect(new Set(await array.subarray(0, 65000).read())).toEqual(new Set([2]));
});

test("a launch of five seconds stays sliced, also after a short one with a smaller argument", async () => {
  const { queue, clock, submissionsOf, mix } = await open();
  for (const [ms, salt] of [
    [0, 1],
    [5000, 1000],
    [5000, 1000],
    [0, 1],
    [5000, 1000],
  ]) {
    clock.msPerBlock = ms / BLOCKS;
    const blocks = await submissionsOf(() => mix(queue, BLOCKS, salt));
    expect(Math.max(...blocks) * clock.msPerBlock).toBeLessThan(110);
  }
});

test.each(["launches", "replays"])("a burst of %s of 20 ms each is cut, the first time and later", async (how) => {
  const { context, queue, clock, submissionsOf, mix } = await open();
  clock.msPerBlock = 20;
  using graph = context.record((recorder) => repeat(50, () => mix(recorder, 1)));
  const burst = () => (how === "replays" ? repeat(6, () => queue.replay(graph)) : repeat(300, () => mix(queue, 1)));
  for (let run = 0; run < 3; run++) {
    const blocks = await submissionsOf(burst);
    expect(blocks.reduce((sum, count) => sum + count)).toBe(300);
    expect(Math.max(...blocks) * clock.msPerBlock).toBeLessThanOrEqual(100);
  }
});

test("a first burst of short launches waits for one measurement, and is then batched", async () => {
  const { queue, submissionsOf, mix } = await open();
  expect((await submissionsOf(() => repeat(2000, () => mix(queue, 1)))).length).toBeLessThan(20);
});

test("a grid that synchronises is sliced within each round", async () => {
  const { context, queue, kernels, clock, submissionsOf } = await open();
  const grid = context.limits.computeUnits * (context.device.isSoftware ? 16 : 128);
  clock.msPerBlock = 1000 / grid;
  const values = context.upload(Uint32Array.from({ length: grid }, (_, index) => index));
  const args = [values, context.allocate(Uint32Array, grid), 2];
  const blocks = await submissionsOf(() => queue.launch(kernels.rotate, { grid, block: 1, cooperative: true }, args));
  expect(Math.max(...blocks) * clock.msPerBlock).toBeLessThanOrEqual(500);
  expect(await values.read()).toEqual(Uint32Array.from({ length: grid }, (_, index) => (index + 2) % grid));
});

test("the slices of a launch share one log and one fault", async () => {
  const { context, queue, kernels, printed, submissionsOf, array } = await open();
  const grid = 4096;
  expect((await submissionsOf(() => queue.launch(kernels.say, { grid, block: 1 }, [0]))).length).toBeGreaterThan(1);
  expect(new Set(printed.join("").trim().split("\n")).size).toBe(grid);
  const values = context.upload(new Int32Array(grid).fill(1).fill(0, 5, 6));
  queue.launch(kernels.check_positive, { grid, block: 1 }, [values]);
  await expect(array.fill(1)).rejects.toThrow(KernelFault);
  expect((await array.read())[0]).toBe(0);
});
