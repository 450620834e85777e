/** Blocking streams, races between streams, and what queues and contexts tell of themselves. */
import { describe, expect, test } from "vitest";
import { createContext, platform, UsageError } from "warploom";
import { EmulatorFault } from "warploom/emulator";
import manifest from "../../package.json" with { type: "json" };
import { devices, gate, one } from "./devices.ts";

const entry = (name, body) => `.entry ${name}(.param .u64 at) {
  .reg .b32 %r; .reg .b64 %p; ld.param.u64 %p, [at]; ${body}
}`;
const ptx = `.version 8.0
.target sm_80
.address_size 64
${entry("set", "st.global.u32 [%p], 7;")}
${entry("peek", "ld.global.u32 %r, [%p];")}
${entry("count", "red.global.add.u32 [%p], 1;")}`;

async function open(options) {
  const context = await createContext(options);
  const { kernels } = await context.loadModule(ptx);
  return {
    context,
    kernels,
    x: context.allocate(Int32Array, 2, { label: "x" }),
    [Symbol.dispose]: () => context.dispose(),
  };
}

describe.each([devices.webgpu, devices.emulator])("on $device", (options) => {
  test("a blocking stream keeps its queue's order both ways, even once it is disposed", async () => {
    using bench = await open(options);
    const { context, kernels, x } = bench;
    const held = gate();
    context.queue.hostTask(() => held);
    x.fill(1);
    const stream = context.queue.createStream({ blocking: true });
    stream.launch(kernels.set, one, [x]);
    stream.dispose();
    const result = x.read();
    setTimeout(held.open, 20);
    expect([...(await result)]).toEqual([7, 1]);
  });

  test("blocking streams do not wait for each other", async () => {
    using bench = await open(options);
    const [slow, quick] = [0, 1].map(() => bench.context.queue.createStream({ blocking: true }));
    const held = gate();
    slow.hostTask(() => held);
    await quick.fill(bench.x, 3);
    held.open();
    expect([...(await bench.x.read())]).toEqual([3, 3]);
  });

  test("queues, streams, devices and the platform describe themselves", async () => {
    using context = await createContext(options);
    const queue = context.createQueue({ immediate: true, transferStreams: 2 });
    const [first, second] = [queue.createStream(), queue.createStream({ blocking: true })];
    expect(queue).toMatchObject({ outOfOrder: false, profiling: false, immediate: true });
    expect(queue).toMatchObject({ computeStreams: 128, transferStreams: 2 });
    for (const target of [queue, first])
      expect([target.context === context, target.device === context.device]).toEqual([true, true]);
    expect([first.blocking, second.blocking, first.queue === queue]).toEqual([false, true, true]);
    expect(first.marker().queue).toBe(first);
    first.dispose();
    expect(queue.streams.map(({ label }) => label)).toEqual([second.label]);
    expect([queue.referenceCount, queue.retain().referenceCount, first.referenceCount]).toEqual([1, 2, 0]);
    expect(() => context.createQueue({ outOfOrder: true }).createStream({ blocking: true })).toThrow(UsageError);
    expect(platform).toMatchObject({ name: "Warploom", version: manifest.version });

    const { maxFillPatternBytes } = context.device.limits;
    const bytes = context.allocate(Uint8Array, 2 * maxFillPatternBytes);
    await bytes.fill(new Uint8Array(maxFillPatternBytes));
    expect(() => bytes.fill(new Uint8Array(maxFillPatternBytes + 1))).toThrow(UsageError);
  });

  test("a kernel says what it asks of a launch", async () => {
    using context = await createContext(options);
    const { kernels } = await context.loadModule(`${ptx}
      .entry bounded() .maxntid 64, 2 { .shared .u32 tile[8]; st.shared.u32 [tile], 0; }
      .entry fixed() .reqntid 16, 2 { ret; }`);
    expect([kernels.bounded.maxBlockThreads, kernels.bounded.staticSharedBytes]).toEqual([128, 32]);
    expect([kernels.fixed.maxBlockThreads, kernels.fixed.requiredBlock]).toEqual([32, [16, 2, 1]]);
  });

  test("a context says which allocation holds a range of addresses", async () => {
    using bench = await open(options);
    const { context, x } = bench;
    const { address } = x;
    expect(context.allocationAt(address + 4n, 4)).toEqual({ label: "x", address, byteLength: 8 });
    for (const [start, bytes] of [
      [address + 4n, 5],
      [address - 1n, 1],
      [0n, 1],
    ] as const)
      expect(context.allocationAt(start, bytes)).toBeUndefined();
    x.dispose();
    expect(context.allocationAt(address)).toBeUndefined();
  });
});

describe("the race checker", () => {
  /** Runs `work` with two streams, and gives the reports and the failures. */
  async function check(work) {
    const reports = [];
    using bench = await open({
      device: "emulator",
      emulator: { checkers: true, onReport: (each) => reports.push(each) },
    });
    const { queue } = bench.context;
    const [a, b] = ["a", "b"].map((label) => queue.createStream({ label }));
    const launch = (target, name, waitFor = [], memory = bench.x) =>
      target.launch(bench.kernels[name], { ...one, waitFor }, [memory]);
    await work({ ...bench, queue, a, b, launch });
    return {
      reports,
      error: await queue.finish().then(
        () => undefined,
        (error) => error,
      ),
    };
  }

  test.each([
    ["set", "set"],
    ["set", "peek"],
    ["peek", "set"],
    ["count", "peek"],
    ["set", "count"],
  ])("finds %s on one stream against %s on another", async (first, second) => {
    const { reports, error } = await check(({ launch, a, b }) => void [launch(a, first), launch(b, second)]);
    expect(error).toBeInstanceOf(EmulatorFault);
    expect(reports).toMatchObject([{ kind: "race", kernel: second, other: { place: { function: first } } }]);
    expect(reports[0].message).toMatch(new RegExp(`at byte 0 of x .* "${second}" on b and .* "${first}" on a`));
  });

  test.each([
    ["a fill before it", ({ x, launch, a }) => void [x.fill(1), launch(a, "set")], '"fill" on queue'],
    [
      "a copy after it",
      ({ context, x, launch, a, b }) => void [launch(a, "set"), b.copy(context.allocate(Int32Array, 2), x)],
      '"copy" on b',
    ],
  ])("finds a launch against %s", async (_, work, other) => {
    const { reports, error } = await check(work);
    expect(error).toBeInstanceOf(EmulatorFault);
    expect(reports).toMatchObject([{ kind: "race", kernel: "set", message: expect.stringContaining(other) }]);
  });

  test("finds two transfers, and commands of an out-of-order queue", async () => {
    const { error } = await check(({ x, a, b }) => void [a.fill(x, 1), b.fill(x.subarray(1), 2)]);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain("race between streams at byte 4 of x");
    const { reports } = await check(async ({ context, launch }) => {
      const unordered = context.createQueue({ outOfOrder: true });
      await Promise.allSettled([launch(unordered, "set"), launch(unordered, "set")]);
    });
    expect(reports).toHaveLength(1);
  });

  test.each(
    Object.entries({
      "two readers": ({ launch, a, b }) => void [launch(a, "peek"), launch(b, "peek")],
      "two atomics": ({ launch, a, b }) => void [launch(a, "count"), launch(b, "count")],
      "separate words": ({ launch, a, b, x }) => void [launch(a, "set"), launch(b, "set", [], x.subarray(1))],
      "an event": ({ launch, a, b }) => void launch(b, "set", [launch(a, "set")]),
      "a marker": ({ launch, a, b }) => void [launch(a, "set"), launch(b, "set", [a.marker()])],
      "a promise": ({ launch, a, b }) => void [launch(a, "set"), launch(b, "set", [a.finish()])],
      "a host task": ({ launch, a }) => void [launch(a, "set"), a.hostTask(() => {}), launch(a, "set")],
      "a barrier": ({ launch, a, b, queue }) => void [launch(a, "set"), queue.barrier(), launch(b, "set")],
      "an await": async ({ launch, a, b }) => void [await launch(a, "set"), launch(b, "set")],
      "a blocking stream": ({ launch, queue, x }) =>
        void [x.fill(1), launch(queue.createStream({ blocking: true }), "set"), x.fill(2)],
    }),
  )("lets %s pass", async (_, work) => {
    expect(await check(work)).toEqual({ reports: [], error: undefined });
  });
});
