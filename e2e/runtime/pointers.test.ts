/** Addresses that are computed from several arrays, stored in pieces, or passed from outside their allocation. */
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { type Context, createContext, KernelFault, type Module } from "warploom";
import { devices } from "./devices.ts";
import ptx from "./pointers.ptx?raw";

const warp = { grid: 1, block: 32 };
const variantsOf = (prefix) => [...ptx.matchAll(new RegExp(`\\.entry ${prefix}(\\w+)`, "g"))].map(([, name]) => name);
const counting = (first) => Uint32Array.from({ length: 32 }, (_, index) => first + index);

describe.each([devices.webgpu, devices.emulator])("on $device", (options) => {
  let context: Context;
  let kernels: Module["kernels"];
  beforeEach(async () => {
    context = await createContext(options);
    ({ kernels } = await context.loadModule(ptx));
  });
  afterEach(() => context.dispose());

  const launch = (name, shape, args) => context.queue.launch(kernels[name], shape, args);
  const words = (length) => context.allocate(Uint32Array, length);
  const formsOf = async (name, args) => (await kernels[name].compile(warp, args))?.generalForms ?? [];

  test.each(variantsOf("choose_"))("a choice of array by %s", async (name) => {
    const [even, odd, out] = [context.upload(counting(100)), context.upload(counting(200)), words(32)];
    await launch(`choose_${name}`, warp, [even, odd, out]);
    expect(await out.read()).toEqual(counting(0).map((me) => me + (me % 2 ? 200 : 100)));
  });

  test.each(variantsOf("store_"))("a stored pointer: %s", async (name) => {
    // So large an array has a buffer of its own, which is bound only if its address is known to have been stored.
    const [box, near, far, out] = [words(4), words(32), words(2 ** 18), words(32)];
    far.subarray(0, 32).write(counting(7));
    launch(`store_${name}`, warp, [box, near, far]);
    await launch(`follow_${name}`, warp, [box, near, out]);
    expect(await out.read()).toEqual(counting(7));
  });

  test("a distance that the host stores is followed, by a graph that was recorded earlier too", async () => {
    const [near, far, out] = [context.upload(counting(100)), context.upload(counting(200)), words(32)];
    const indices = context.allocate(BigInt64Array, 32);
    using graph = context.record((recorder) => recorder.launch(kernels.gather, warp, [near, indices, out]));
    await context.queue.replay(graph);
    expect(await formsOf("gather", [near, indices, out])).toEqual([]);
    indices.fill((far.address - near.address) / 4n + 5n);
    await context.queue.replay(graph);
    expect(await out.read()).toEqual(new Uint32Array(32).fill(205));
  });

  test.each(["long_rows", "int_rows", "pitched_rows"])("a stride from one array to another: %s", async (name) => {
    const both = [words(2), words(2)];
    for (const [first, second] of [both, both.toReversed()]) {
      const pitch = second.address - first.address;
      if (name === "pitched_rows") launch(name, { grid: 1, block: 2 }, [BigInt64Array.of(first.address, pitch), 2]);
      else launch(name, { grid: 1, block: 4 }, [first, Number(pitch / 4n)]);
      expect([...(await first.read()), ...(await second.read())]).toEqual([1, 2, 3, 4]);
    }
  });

  test("an ordinary stride keeps the fast form, though the array's address is known", async () => {
    expect(await formsOf("long_rows", [words(64).address, 4])).toEqual([]);
  });

  test.each([
    ["past the end of another array", 600, 1_000_000],
    ["inside another array", 2 ** 15, 2 ** 15],
    ["in no array", 2 ** 20, 2 ** 20],
  ])("a chunk's address less its first index, which lies %s", async (_, row, width) => {
    const [bystander, chunk] = [words(32), words(32)];
    launch("chunk", warp, [bystander.address, 0, 0]);
    bystander.fill(0);
    await launch("chunk", warp, [chunk.address - 4n * BigInt(row * width), row, width]);
    expect(await chunk.read()).toEqual(counting(1));
    expect(await bystander.read()).toEqual(new Uint32Array(32));
  });

  test("a chunk's address less a constant first index, which is another array's address", async () => {
    const [bystander, chunk] = [words(32), words(32)];
    expect(chunk.address - 2n ** 32n).toBe(bystander.address);
    await launch("fixed_chunk", warp, [chunk.address - 2n ** 32n]);
    expect([await chunk.read(), await bystander.read()]).toEqual([counting(1), new Uint32Array(32)]);
  });

  test("arrays that count from one", async () => {
    const [even, odd] = [words(4), words(4)];
    await launch("from_one", { grid: 1, block: 4 }, [even.address - 4n, odd.address - 4n]);
    expect([...(await even.read()), ...(await odd.read())]).toEqual([0, 2, 0, 4, 1, 0, 3, 0]);
  });

  test.each([0, 1])("an argument that strays into an array which was never passed faults, at row %i", async (row) => {
    const [chunk, bystander] = [words(32), words(32)];
    const start = chunk.address + (row ? 0n : 2n ** 32n);
    await expect(launch("chunk", warp, [start, row, 2 ** 30])).rejects.toThrow(KernelFault);
    expect(await bystander.read()).toEqual(new Uint32Array(32));
  });
});
