import { expect, test } from "vitest";
import { CompileError, createContext, UsageError } from "../index.ts";
import { configureEmulator } from "./index.ts";
import { kernelOf, lanes } from "./test-kernels.ts";

const warp = { grid: 1, block: 32 };

test("a launch keeps the external functions that it was enqueued with", async () => {
  using context = await createContext({ device: "emulator" });
  const { kernels } = await context.loadModule(
    kernelOf("call (%r0), pick, (); st.global.u32 [%mine], %r0;", ".extern .func (.reg .b32 r) pick();"),
  );
  const outputs = [1, 2].map((value) => {
    const out = context.allocate(Int32Array, 32);
    configureEmulator(context, { externals: { pick: ({ result }) => result.setInt32(0, value, true) } });
    context.queue.launch(kernels.k, warp, [out]);
    return out;
  });
  configureEmulator(context, { externals: undefined });
  expect(() => context.queue.launch(kernels.k, warp, [outputs[0]])).toThrow(CompileError);
  expect([(await outputs[0].read())[31], (await outputs[1].read())[31]]).toEqual([1, 2]);
});

test("memory outlasts a change in the number of workers", async () => {
  using context = await createContext({ device: "emulator", emulator: { workers: 1 } });
  const { kernels } = await context.loadModule(kernelOf("red.global.add.u32 [%mine], 1;"));
  const out = context.allocate(Int32Array, 32);
  for (const workers of [1, 3, 2, 1]) {
    configureEmulator(context, { workers });
    context.queue.launch(kernels.k, { grid: 500, block: 32 }, [out]);
  }
  expect([...(await out.read())]).toEqual(lanes(() => 2000));
});

test("other settings, and bad values, are refused", async () => {
  using context = await createContext({ device: "emulator" });
  for (const changes of [{ checkers: true }, { workers: 0 }])
    expect(() => configureEmulator(context, changes as never)).toThrow(UsageError);
});
