/** Rounds of allocate, launch and dispose with no await, counted in the `GPUBuffer`s that they take. */
import { expect, onTestFinished, test } from "vitest";
import type { CommandTarget, DeviceArray } from "warploom";
import { gate, one, openBench } from "./devices.ts";

const MIB = 2 ** 20;
const ROUNDS = 20;

async function open() {
  const { context, module } = await openBench({ device: "webgpu", baseline: true });
  onTestFinished(() => context.dispose());
  const device = context.gpuDevice;
  const create = device.createBuffer.bind(device);
  const created = { bytes: 0 };
  device.createBuffer = (descriptor) => {
    created.bytes += descriptor.size;
    return create(descriptor);
  };
  const { mix, follow } = module.kernels;
  /** `target[0] = 31 * target[0] + source[0] + salt` */
  const fold = (queue: CommandTarget, target: DeviceArray, source: DeviceArray, salt: number, options = {}) =>
    queue.launch(mix, { ...one, ...options }, [target, source, 1, salt]);
  return { context, queue: context.queue, created, fold, follow, total: context.allocate(Uint32Array, ROUNDS) };
}

const rounds = Array.from({ length: ROUNDS }, (_, round) => round);

test.each(["one queue", "a stream each", "an out-of-order queue"])(
  "on %s they take one round's memory, and each starts from zeros",
  async (where) => {
    const { context, created, fold, total } = await open();
    const queue = context.createQueue({ outOfOrder: where === "an out-of-order queue" });
    const before = context.memoryUsage.bytes;
    for (const round of rounds) {
      const target = where === "a stream each" ? queue.createStream() : queue;
      using array = context.allocate(Uint32Array, 4 * MIB);
      const last = array.subarray(-1);
      const written = fold(target, last, last, round);
      fold(target, total.subarray(round), last, 0, { waitFor: [written] });
    }
    expect(context.memoryUsage.bytes).toBe(before + 16 * MIB);
    await queue.finish();
    expect([...(await total.read())]).toEqual(rounds);
    expect(context.memoryUsage.bytes).toBe(before);
    expect(created.bytes).toBeLessThan(2 * 16 * MIB);
  },
);

test("so do uploads, in more arrays than get buffers of their own", async () => {
  const { context, queue, created, fold, total } = await open();
  const data = new Uint32Array(MIB);
  const runRounds = async (count: number) => {
    for (const round of rounds.slice(0, count)) {
      const arrays = [0, 1, 2, 3].map((index) => context.upload(data.fill(round + index, -1)));
      for (const array of arrays) fold(queue, total.subarray(round), array.subarray(-1), 0);
      for (const array of arrays) array.dispose();
    }
    return [...(await total.read())];
  };
  await runRounds(1);
  const first = created.bytes;
  expect(await runRounds(ROUNDS)).toEqual(
    rounds.map((n) => ((n * 31 + n + 1) * 31 + n + 2) * 31 + n + 3 + (n ? 0 : 1026 * 31 ** 4)),
  );
  expect(created.bytes - first).toBeLessThan(3 * 4 * MIB);
});

test("so do arrays that only stored pointers lead to", async () => {
  const { context, queue, created, follow, total } = await open();
  const data = new Uint32Array(4 * MIB);
  for (const round of rounds) {
    using array = context.upload(data.fill(round, -1));
    using table = context.upload(BigUint64Array.of(array.subarray(-1).address));
    queue.launch(follow, one, [table, total.subarray(round)]);
  }
  expect([...(await total.read())]).toEqual(rounds);
  expect(created.bytes).toBeLessThan(2 * 16 * MIB);
});

test("a stream that waits for the host keeps its array, and holds back no other", async () => {
  const { context, queue, fold, total } = await open();
  const blocked = gate();
  const stream = queue.createStream();
  {
    using kept = context.upload(new Uint32Array(4 * MIB).fill(7));
    fold(stream, total, kept, 0, { waitFor: [blocked] });
  }
  using fresh = context.allocate(Uint32Array, 4 * MIB);
  using graph = context.record((recorder) => void fold(recorder, fresh, fresh, 5));
  using shown = context.allocate(Uint32Array, 4 * MIB);
  const { buffer, offset } = shown.gpuBinding;
  context.gpuDevice.queue.writeBuffer(buffer, offset, Uint32Array.of(9));
  queue.replay(graph);
  expect([...(await fresh.subarray(0, 2).read()), ...(await shown.subarray(0, 2).read())]).toEqual([5, 0, 9, 0]);
  blocked.open();
  expect((await stream.read(total))[0]).toBe(7);
});

test("a waiting launch reaches an array that was made after it, through a pointer stored meanwhile", async () => {
  const { context, queue, fold, follow, total } = await open();
  const [blocked, stream, table] = [gate(), queue.createStream(), context.allocate(BigUint64Array, 1)];
  {
    using kept = context.allocate(Uint32Array, 4 * MIB);
    fold(stream, kept, kept, 0, { waitFor: [blocked] });
  }
  stream.launch(follow, one, [table, total]);
  {
    using late = context.upload(Uint32Array.of(42));
    await table.write(BigUint64Array.of(late.address));
  }
  blocked.open();
  expect((await stream.read(total))[0]).toBe(42);
});
