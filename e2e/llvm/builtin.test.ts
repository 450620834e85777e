import { expect, it } from "vitest";
import { createContext } from "warploom";
import { Debugger } from "warploom/emulator";
import { compileCuda } from "../../src/toolchain/compile.ts";
import { canCompile } from "../support/cuda.ts";
import { disagreements } from "./compare.ts";

it("builds generated warp code that agrees with its debug build, and with a native compiler", async () => {
  const native = (await canCompile("nvcc")) ? "nvcc" : (await canCompile("clang")) && "clang";
  const references = [{ compiler: "builtin", flags: ["-G"] }, ...(native ? [{ compiler: native }] : [])];
  expect(await disagreements(1, 8, references)).toEqual([]);
}, 300_000);

it.each(["between_branches", "around_invariant_branch", "unset_operand"])(
  "keeps a warp's lanes together in %s",
  async (name) => {
    const { ptx } = await compileCuda("e2e/llvm/lockstep.cu", { compiler: "builtin" });
    const context = await createContext({ device: "emulator" });
    const out = context.allocate(Int32Array, 34);
    context.queue.launch((await context.loadModule(ptx)).kernels[name], { grid: 1, block: 32 }, [out, 5]);
    const seen = [...(await out.read())].slice(0, 32);
    context.dispose();
    expect(seen).toEqual(Array.from({ length: 32 }, (_, lane) => (lane ^ 1) + 1));
  },
  300_000,
);

it("describes a debug build's variables to the debugger", async () => {
  const { ptx } = await compileCuda("e2e/llvm/specimen.cu", { compiler: "builtin", flags: ["-G"] });
  const seen = new Map();
  const session = new Debugger({
    onStop({ thread }) {
      for (const frame of thread.sourceFrames()) {
        const values = [...frame.parameters(), ...frame.locals(), ...frame.globals()];
        const texts = Object.fromEntries(values.map((value) => [value.name, value.text]));
        if (!seen.has(frame.function)) seen.set(frame.function, texts);
      }
      void session.continue();
    },
  });
  for (const line of [23, 28]) session.breakAt({ line }, { thread: [1, 0, 0] });
  const context = await createContext({ device: "emulator", emulator: { debugger: session } });
  const { kernels } = await context.loadModule(ptx);
  const out = context.allocate(Int32Array, 4);
  context.queue.launch(kernels.specimen, { grid: 1, block: 4, shared: 32 }, [out, 2]);
  expect((await out.read())[0]).toBe(4 * (20 + 22 + 2 * (9 - 2)));
  context.dispose();
  expect(Object.fromEntries(seen)).toMatchObject({
    twice: { value: "10", doubled: "20" },
    pairOf: { first: "9", pair: "{parts = {9, 2}}" },
    specimen: {
      count: "2",
      i: "0",
      side: "right",
      scale: "2.5",
      row: expect.stringContaining("<tile+16>"),
      tile: expect.stringContaining("{0, 2.5, 5, 7.5}}"),
      points: expect.stringMatching(/^\{(\{x = 1.5, y = 2\}(, )?){4}\}$/),
      node: expect.stringContaining("{Tagged = {tag = 7}, at = {x = 1.5, y = 2}, low = 5, high = -2, next = "),
    },
  });
}, 300_000);
