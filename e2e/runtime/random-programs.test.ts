import fc from "fast-check";
import { expect, test } from "vitest";
import { devices, gate, openBench } from "./devices.ts";
import ptx from "./kernels.ptx?raw";
import { openPlainDevice } from "./plain-device.ts";
import { programs, runProgram } from "./random-program.ts";

const seed = Number(process.env.WARPLOOM_SEED ?? 1);
const scale = Number(process.env.WARPLOOM_RUNS ?? 1);

async function check(context, kernels, runs) {
  const property = fc.asyncProperty(programs, async (program) => {
    const { actual, expected } = await runProgram(context, kernels, program);
    expect(actual).toEqual(expected);
  });
  await fc.assert(property, { seed, numRuns: Math.ceil(runs * scale) });
}

test("the scheduler alone agrees with a sequential model, however late things are ready", async () => {
  const ticks = fc.sample(fc.nat(40), { seed, numRuns: 997 });
  let next = 0;
  const sometimes = () => {
    const count = ticks[next++ % ticks.length];
    if (count === 40) return new Promise<void>((resolve) => setImmediate(resolve));
    return count > 12
      ? undefined
      : Array.from({ length: count }).reduce<Promise<void>>((chain) => chain.then(), Promise.resolve());
  };
  const { context } = await openPlainDevice({ compile: sometimes, allocate: sometimes, execute: sometimes });
  await check(context, (await context.loadModule(ptx)).kernels, 400);
});

test.each(Object.entries(devices))("%s agrees with a sequential model", async (_, options) => {
  const { context, module } = await openBench({ ...options, specialize: false, onUnhandledError() {} });
  await check(context, module.kernels, 60);
  context.dispose();
});

test("webgpu agrees with it when every array waits for its memory", async () => {
  const { context, module } = await openBench({ ...devices.webgpu, specialize: false, onUnhandledError() {} });
  {
    using held = context.allocate(Uint8Array, 2 ** 22);
    context.createQueue().fill(held, 1, { waitFor: [gate()] });
  }
  await check(context, module.kernels, 40);
  context.dispose();
});
