/** What a newcomer gets wrong, with no type checker to help. Each is refused in our words, and changes nothing. */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createContext, platform, UsageError } from "warploom";
import { type Bench, devices, one, openBench } from "./devices.ts";
import ptx from "./kernels.ptx?raw";

describe.each([devices.webgpu, devices.emulator])("on $device", (options) => {
  let context: Bench["context"];
  let queue: Bench["context"]["queue"];
  let kernels: Bench["module"]["kernels"];
  let x: ReturnType<Bench["context"]["upload"]>;
  beforeAll(async () => {
    const bench = await openBench(options);
    ({ context } = bench);
    ({ queue } = context);
    ({ kernels } = bench.module);
    x = context.upload(Float32Array.of(1, 2, 3, 4));
  });
  afterAll(() => context.dispose());

  const saxpy = (launchOptions) => queue.launch(kernels.saxpy, launchOptions, [4, 1, x, x]);
  const image = () => context.createImage({ width: 2 });

  test.each([
    ["an offset to write at", () => x.write(Float32Array.of(9), 2), /options such as .* not 2/],
    ["a range to fill", () => x.fill(0, 2, 3), /options such as .* not 2/],
    ["an array to read into", () => queue.read(x, new Float32Array(4)), /not a Float32Array/],
    ["a bare wait list", () => queue.fill(x, 0, [queue.marker()]), /waitFor.* not an Array/],
    ["a bare event", () => queue.fill(x, 0, queue.marker()), /waitFor/],
    ["options for an access", () => queue.map(x, { waitFor: [] }), /access must be one of/],
    ["arguments for a shape", () => saxpy([4, 1, x, x]), /grid, block.* not an Array/],
    ["four axes", () => saxpy({ grid: [1, 1, 1, 1], block: 1 }), /has 4 sizes/],
    ["a controller for its signal", () => saxpy({ ...one, signal: new AbortController() }), /an AbortSignal/],
    ["an endless slice", () => saxpy({ ...one, sliceMs: Infinity }), /finite/],
    ["a callback that is none", () => saxpy({ ...one, onProgress: true }), /onProgress must be a function/],
    ["a queue for a recorder", () => context.record(() => queue.marker()), /is empty.*recorder\.launch/],
    ["an array for its type", () => context.allocate(new Float32Array(4), 4), /an array type/],
    ["a bare label", () => context.allocate(Float32Array, 4, "x"), /label/],
    ["a usage by name", () => context.allocate(Float32Array, 4, { usage: "vertex" }), /usage must be/],
    ["a bare filter", () => image().texture("linear"), /filter/],
    ["an address mode by number", () => image().texture({ address: 3 }), /address must be one of/],
    ["no size of an image", () => context.createImage(), /width, height/],
    ["no shape of a region", () => x.region(), /width, height/],
    ["no canvas", () => queue.present(x, null), /a canvas, not null/],
    ["no picture", () => queue.importImage(image(), null), /video frame, not null/],
    ["no graph", () => queue.replay(x), /a graph from context.record/],
    ["nothing to link", () => context.loadModule([]), /is empty/],
  ])("%s", async (_, mistake, message) => {
    const error = await (async () => mistake())().catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
    expect(await x.read()).toEqual(Float32Array.of(1, 2, 3, 4));
  });

  test("disposing the context's own queue does nothing", async () => {
    queue.dispose();
    expect(await x.read()).toHaveLength(4);
  });

  test("giving away the array that a read goes into fails no other read", async () => {
    const into = new Float32Array(4);
    queue.marker();
    const [given, other] = [queue.createStream().read(x, { into }), x.read()];
    queue.flush();
    structuredClone(into, { transfer: [into.buffer] });
    await Promise.allSettled([given]);
    expect(await other).toEqual(Float32Array.of(1, 2, 3, 4));
  });

  test("a fetched ArrayBuffer is no mistake", async () => {
    using module = await context.loadModule(await new Response(ptx).arrayBuffer());
    expect(module.kernel("saxpy").name).toBe("saxpy");
  });
});

test("a device in the place of createContext's options is refused, not ignored", async () => {
  for (const device of ["emulator", ...(await platform.devices())]) {
    await expect(createContext(device)).rejects.toThrow(/\{ device/);
  }
  await expect(createContext({ onPrint: console })).rejects.toThrow(/onPrint must be a function/);
});
