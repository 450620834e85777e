import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { createContext, UsageError } from "warploom";
import { loadAlgorithms } from "warploom/algorithms";
import { inspectPtx } from "warploom/compiler";
import { devices, gate } from "../runtime/devices.ts";

const names = ["reduce", "scan", "sort", "select", "reduceByKey", "histogram"] as const;
const context = await createContext(devices.emulator);
afterAll(() => context.dispose());
const { queue } = context;
const { reduce, scan, sort, select, histogram } = await loadAlgorithms(context, ...names);
const words = (...elements) => context.upload(Uint32Array.from(elements));

test("an algorithm is loaded once for each context", async () => {
  expect((await loadAlgorithms(context, "sort")).sort).toBe(sort);
  await expect(loadAlgorithms(context, "shuffle" as never)).rejects.toThrow(/must be one of .*sort.*, not "shuffle"/);
});

test("a graph keeps its scratch memory, and each replay sees the arrays as they are", async () => {
  using context = await createContext(devices.emulator);
  const { reduce } = await loadAlgorithms(context, "reduce");
  const [input, output] = [context.allocate(Int32Array, 5000), context.allocate(Int32Array, 1)];
  // The context keeps this call's scratch memory for the next.
  await reduce(context.queue, { input, output });
  const before = context.memoryUsage;
  const graph = context.record((recorder) => reduce(recorder, { input, output }));
  for (const value of [2, -3]) {
    input.fill(value);
    context.queue.replay(graph);
    expect(await output.read()).toEqual(Int32Array.of(5000 * value));
  }
  graph.dispose();
  await reduce(context.queue, { input, output });
  expect(context.memoryUsage).toEqual(before);
});

test("on an out-of-order queue, a call follows its wait list and keeps its own steps in order", async () => {
  using unordered = context.createQueue({ outOfOrder: true });
  const input = context.allocate(Uint32Array, 7000);
  const opened = gate();
  const filled = unordered.fill(input, 1, { waitFor: [opened] });
  const scanned = scan(unordered, { input, output: input, waitFor: [filled], label: "offsets" });
  opened.open();
  await scanned;
  expect([scanned.label, (await input.read())[6999]]).toEqual(["offsets", 7000]);
});

test("bad arguments are named, and nothing is enqueued or kept", async () => {
  using other = await createContext(devices.emulator);
  const [keys, two, count, disposed] = [words(3, 1, 2), words(0, 0), words(0), words(1)];
  const [floats, three] = [context.allocate(Float32Array, 3), words(0, 0, 0)];
  disposed.dispose();
  const before = context.memoryUsage;
  const mistakes = {
    "sort: keys must be a device array, not a Uint32Array; give it to context.upload": () =>
      sort(queue, { keys: Uint32Array.of(1) }),
    "sort: values has 2 elements, and needs 3": () => sort(queue, { keys, values: two }),
    "sort: keys overlaps values": () => sort(queue, { keys, values: keys }),
    'sort: there is no argument "decending"': () => sort(queue, { keys, decending: true }),
    "sort: descending must be true or false": () => sort(queue, { keys, descending: "no" }),
    "sort: endBit must be an integer from 8 to 32, not 33": () => sort(queue, { keys, beginBit: 8, endBit: 33 }),
    "not of Uint8Array": () => sort(queue, { keys: keys.as(Uint8Array) }),
    "was used after it was disposed": () => sort(queue, { keys: disposed }),
    "belongs to another context": () => sort(other.queue, { keys }),
    "sort: expected a queue, a stream or a recorder first": () => sort(context, { keys }),
    "sort: waitFor must be a list": () => sort(queue, { keys, waitFor: 1 }),
    "scan: output must be of Uint32Array, not of Float32Array": () => scan(queue, { input: keys, output: floats }),
    "scan: output overlaps input": () => scan(queue, { input: keys.subarray(0, 2), output: keys.subarray(1) }),
    'reduce: operator must be one of sum, min, max, not "mean"': () =>
      reduce(queue, { input: keys, output: count, operator: "mean" }),
    "reduce: initial must be an element of a Uint32Array, not -1": () =>
      reduce(queue, { input: keys, output: count, initial: -1 }),
    "select: output overlaps input": () => select(queue, { input: keys, flags: three, output: keys, count }),
    "histogram: min and max must be finite": () => histogram(queue, { input: floats, counts: two, min: 1, max: 1 }),
  };
  for (const [message, mistake] of Object.entries(mistakes)) {
    expect(mistake, message).toThrow(UsageError);
    expect(mistake).toThrow(message);
  }
  expect([await keys.read(), context.memoryUsage]).toEqual([Uint32Array.of(3, 1, 2), before]);
});

test("calls share scratch memory only where one is sure to follow the other", async () => {
  using own = await createContext(devices.emulator);
  const { reduce: sum } = await loadAlgorithms(own, "reduce");
  const args = { input: own.allocate(Int32Array, 5000), output: own.allocate(Int32Array, 1) };
  let open = () => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  const allocationsAfter = (target) => {
    sum(target, { ...args, waitFor: [gate] });
    return own.memoryUsage.allocations;
  };
  const [first, second, unordered] = [own.queue, own.queue, own.queue.createStream()].map(allocationsAfter);
  expect(second).toBe(first);
  expect(unordered).toBeGreaterThan(first);
  open();
  await own.queue.finish();
  expect(own.memoryUsage.allocations).toBe(first);
});

test.each([
  ["scan", "scan_extreme_u64"],
  ["scan", "scan_quads_sum_f32"],
  ["select", "select_u8_u32"],
  ["reduce-by-key", "scan_sum_f32"],
  ["histogram", "count_Uint8Array"],
  ["sort", "count_u32"],
  ["sort", "scatter_u32_u32"],
])("%s's %s takes no general form on default limits", (file, kernel) => {
  const [report] = inspectPtx(readFileSync(`src/algorithms/kernels/${file}.ptx`), { kernel, baseline: true }).kernels;
  expect(report).toMatchObject({ generalForms: [], localBytes: 0 });
});

test.each([
  [{}, [1, 3, 2, 0, 4]],
  [{ order: "cuda" }, [4, 1, 2, 3, 0]],
  [{ order: "cuda", descending: true }, [0, 2, 3, 1, 4]],
])("zeros and NaNs are sorted as %o asks", async (options, expected) => {
  const [infinity, minusOne, minusZero, negativeNaN] = [0x7f800000, 0xbf800000, 0x80000000, 0xffc00000];
  const keys = words(infinity, minusOne, 0, minusZero, negativeNaN).as(Float32Array);
  const values = words(0, 1, 2, 3, 4);
  sort(queue, { keys, values, ...options });
  expect([...(await values.read())]).toEqual(expected);
});

test("scratch memory beyond the limit serves the calls that follow at once, and is then freed", async () => {
  using own = await createContext(devices.emulator);
  const { sort: order } = await loadAlgorithms(own, "sort");
  const keys = own.allocate(Uint32Array, 2 ** 24 + 1);
  // The commands fail with what they wait for, so that the emulator has nothing to run.
  const waitFor = [Promise.reject(new Error("stopped"))];
  const first = order(own.queue, { keys, waitFor });
  const { bytes } = own.memoryUsage;
  const second = order(own.queue, { keys, waitFor });
  expect(own.memoryUsage.bytes).toBe(bytes);
  await Promise.allSettled([first, second]);
  expect(own.memoryUsage.bytes).toBe(bytes - keys.byteLength);
});
