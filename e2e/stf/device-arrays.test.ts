/** Logical data that wraps an application's device array. */
import { expect, test } from "vitest";
import { createContext } from "warploom";
import { createTaskContext } from "warploom/stf";

const openEmulator = () => createContext({ device: "emulator", emulator: { checkers: true } });

test.each([false, true])("tasks use a view in place, after its queue's commands (recorded: %s)", async (recorded) => {
  using context = await createContext({ device: "webgpu" });
  const array = context.allocate(Float32Array, 6);
  context.queue.hostTask(() => new Promise((resolve) => setTimeout(resolve, 20)));
  array.write(Float32Array.of(1, 2, 3, 4, 5, 6));
  const tasks = createTaskContext(context, { recorded });
  const x = tasks.data(array.subarray(1, 5), { shape: [2, 2] });
  tasks.parallelFor(4, { x: x.readWrite() }, "x[i] *= 10;");
  await tasks.finalize();
  expect([...(await array.read())]).toEqual([1, 20, 30, 40, 50, 6]);
  expect([tasks.statistics.transfers, array.referenceCount]).toEqual([0, 1]);
});

test("what the host and another device write comes back to it on release", async () => {
  using home = await openEmulator();
  using other = await openEmulator();
  const array = home.upload(Int32Array.of(1, 2, 3));
  const tasks = createTaskContext(other);
  const x = tasks.data(array);
  tasks.host({ x: x.readWrite() }, ({ x }) => x.reverse());
  tasks.task({ x: x.readWrite() }, ({ x }, stream) => stream.fill(x.subarray(1, 2), 9));
  await x.release();
  expect([...(await array.read())]).toEqual([3, 9, 1]);
  await tasks.finalize();
});

test("it lives until the tasks let go of it, and a disposed one is refused", async () => {
  using context = await openEmulator();
  const tasks = createTaskContext(context);
  const array = context.upload(Int32Array.of(4, 5));
  const x = tasks.data(array);
  array.dispose();
  expect([...(await tasks.wait(x))]).toEqual([4, 5]);
  await x.release();
  expect(context.memoryUsage.allocations).toBe(0);
  expect(() => tasks.data(array)).toThrow("used after it was disposed");
  await tasks.finalize();
});
