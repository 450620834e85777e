import { describe, expect, it } from "vitest";
import { CompileError, createContext, KernelFault, LaunchError, UsageError } from "../index.ts";
import { HEADER, kernelOf, lanes, runKernel } from "./test-kernels.ts";

const endless = kernelOf("AGAIN: add.u32 %r0, %r0, 1; bra AGAIN;");
const identity = kernelOf("st.global.u32 [%mine], %t;");
const failureOf = (running) =>
  running.then(
    () => expect.unreachable("the launch succeeded"),
    (error) => error,
  );

describe("long launches", () => {
  it("leave the event loop running, report progress, and can be cancelled", async () => {
    using context = await createContext({ device: "emulator" });
    const [spin, fine] = await Promise.all([endless, identity].map((ptx) => context.loadModule(ptx)));
    const out = context.allocate(Int32Array, 32);
    const stop = new AbortController();
    const progress = [];
    const onProgress = (...counts) => {
      if (progress.push(counts) === 2) setTimeout(() => stop.abort(new Error("enough")));
    };
    await expect(
      context.queue.launch(spin.kernels.k, { grid: 3, block: 32, signal: stop.signal, onProgress }, [out]),
    ).rejects.toThrow("enough");
    expect(progress[0]).toEqual([0, 3]);
    context.queue.launch(fine.kernels.k, { grid: 1, block: 32 }, [out]);
    expect([...(await out.read())]).toEqual(lanes((lane) => lane));
  });

  it("stop at the instruction budget", async () => {
    const { fault } = await failureOf(runKernel(endless, {}, { emulator: { instructionBudget: 1e6 } }));
    expect(fault).toMatchObject({ kind: "instruction-budget", span: { line: 10 } });
  });

  it("stop at the context's loop budget, which counts each thread's iterations", async () => {
    const loop = kernelOf("AGAIN: add.u32 %r0, %r0, 1; setp.le.u32 %p0, %r0, %t; @%p0 bra AGAIN;");
    await runKernel(loop, {}, { loopBudget: 31 });
    expect((await failureOf(runKernel(loop, {}, { loopBudget: 30 }))).fault).toMatchObject({
      kind: "loop-budget",
      thread: [31, 0, 0],
    });
  });
});

describe("faults", () => {
  it("name the thread, the allocation, the address and the line", async () => {
    const error = await failureOf(runKernel(identity, { words: 20 }));
    expect(error).toBeInstanceOf(KernelFault);
    expect(error.fault.kind).toBe("illegal-address");
    expect(error.message).toBe(
      "test.ptx:10: out-of-bounds 4-byte global write at byte 80 of out (80 bytes)\n" +
        "  block (0, 0, 0), thread (20, 0, 0) of k: st.global.u32 [%mine], %t\n" +
        "  global address 0x100000000050",
    );
  });

  it("reach onReport after the checkers' reports, in the order of the error's", async () => {
    const ptx = kernelOf(".shared .b32 unset; ld.shared.u32 %r0, [unset]; st.global.u32 [%mine], %r0;");
    const heard = [];
    const emulator = { checkers: true, onReport: (report) => heard.push(report) };
    const { reports } = await failureOf(runKernel(ptx, { words: 20 }, { emulator }));
    expect(heard.map(({ kind }) => kind)).toEqual(["uninitialized", "out-of-bounds"]);
    expect(reports).toEqual(heard);
  });

  it("tell a null pointer and a disposed array from other bad addresses", async () => {
    using context = await createContext({ device: "emulator" });
    const { kernels } = await context.loadModule(identity);
    const gone = context.allocate(Int32Array, 32, { label: "scratch" });
    const { address } = gone;
    gone.dispose();
    await context.queue.finish();
    const launch = (pointer) => context.queue.launch(kernels.k, { grid: 1, block: 1 }, [{ u64: pointer }]);
    await expect(launch(0n)).rejects.toThrow("through a null pointer");
    await expect(launch(address)).rejects.toThrow("of scratch, which has been freed");
  });

  it("include endless recursion", async () => {
    const ptx = kernelOf("call deeper;", ".func deeper { call deeper; }");
    expect((await failureOf(runKernel(ptx))).fault.kind).toBe("stack-overflow");
  });

  it("include recursion whose registers would fill the host's memory before the stack is full", async () => {
    const body = lanes((index) => `mov.b64 %x${index}, 0;`, 1000).join("");
    const ptx = kernelOf("call deeper;", `.func deeper { .reg .b64 %x<1000>; call deeper; ${body} }`);
    await expect(runKernel(ptx, { block: 1024 })).rejects.toThrow("no room for the registers of more than 132 calls");
  });

  it("include a call through a pointer to a function that the kernel was not linked with", async () => {
    const functions = `.func unfit(.reg .b32 %x) { .shared .b32 cell; st.shared.u32 [cell], %x; }
      .entry other(.param .u64 out) { .reg .b64 %a, %b; ld.param.u64 %a, [out]; mov.u64 %b, unfit; st.global.u64 [%a], %b; }`;
    using context = await createContext({ device: "emulator" });
    const caller = "shape: .callprototype _; ld.global.u64 %d0, [%out]; call %d0, shape;";
    const { kernels } = await context.loadModule(kernelOf(caller, functions));
    const out = context.allocate(BigUint64Array, 1);
    context.queue.launch(kernels.other, { grid: 1, block: 1 }, [out]);
    await expect(context.queue.launch(kernels.k, { grid: 1, block: 1 }, [out])).rejects.toThrow("that fits the call");
  });

  it("include a call through a pointer to no function", async () => {
    const ptx = kernelOf("shape: .callprototype _; mov.u64 %d0, 12345; call %d0, shape;");
    await expect(runKernel(ptx)).rejects.toThrow("call through 0x3039, which is not the address of a function");
  });
});

describe("linking", () => {
  const declaration = ".extern .func (.reg .b32 %y) twice(.reg .b32 %x, .reg .b64 %at);";
  const caller = kernelOf("call (%r0), twice, (%t, %mine); red.global.add.u32 [%mine], %r0;", declaration);

  it("calls an external function once for each thread, with its arguments and memory", async () => {
    const twice = ({ args, result, memory, thread }) => {
      result.setInt32(0, 2 * args[0].getInt32(0, true), true);
      memory(args[1].getBigUint64(0, true), 4).setInt32(0, 1000 * thread[0], true);
    };
    expect(await runKernel(caller, {}, { emulator: { externals: { twice }, checkers: true } })).toEqual(
      lanes((lane) => 1002 * lane),
    );
  });

  it("fails the launch with what an external function throws", async () => {
    const twice = () => {
      throw new RangeError("no");
    };
    await expect(runKernel(caller, {}, { emulator: { externals: { twice } } })).rejects.toThrow(RangeError);
  });

  it("refuses a function that nothing defines", async () => {
    const error = await failureOf(runKernel(caller));
    expect(error).toBeInstanceOf(CompileError);
    expect(error.message).toContain("twice, which is declared but not defined");
  });

  it("runs a function of another module, and reports faults in that module's text", async () => {
    const library = `${HEADER}.visible .func (.reg .b32 %y) twice(.reg .b32 %x, .reg .b64 %at) {
      st.global.u32 [%at+4], 0; add.u32 %y, %x, %x; }`;
    using context = await createContext({ device: "emulator" });
    const { kernels } = await context.loadModule([caller, { ptx: library, file: "library.ptx" }]);
    const out = context.allocate(Int32Array, 4);
    context.queue.launch(kernels.k, { grid: 1, block: 3 }, [out]);
    expect([...(await out.read())]).toEqual([0, 2, 4, 0]);
    await expect(context.queue.launch(kernels.k, { grid: 1, block: 4 }, [out])).rejects.toThrow(
      /^library.ptx:5: out-of-bounds/,
    );
  });
});

it("gives each block from malloc memory of its own, the first at addresses of 48 bits", async () => {
  const body = `call (%d0), malloc, (4); st.u32 [%d0], %t; bar.sync 0; ld.u32 %r0, [%d0];
    mov.u32 %r1, %ctaid.x; setp.eq.u32 %p0, %r1, 0; shr.u64 %d1, %d0, 48; cvt.u32.u64 %r2, %d1;
    @%p0 add.u32 %r0, %r0, %r2; red.global.add.u32 [%mine], %r0;`;
  const ptx = kernelOf(body, ".extern .func (.param .b64 block) malloc(.param .b64 size);");
  expect(await runKernel(ptx, { grid: 200 })).toEqual(lanes((lane) => 200 * lane));
});

describe("settings", () => {
  it.each([
    true,
    { workers: 0 },
    { instructionBudget: -1 },
    { checkers: ["typos"] },
    { checkers: "races" },
    { checker: true },
    { tracers: {} },
    { externals: { twice: 2 } },
    { debugger: true },
  ])("refuses %j", async (emulator) => {
    await expect(createContext({ device: "emulator", emulator })).rejects.toThrow(UsageError);
  });

  it("refuses a cooperative grid that no GPU could hold", async () => {
    await expect(async () => {
      using context = await createContext({ device: "emulator" });
      const { kernels } = await context.loadModule(identity);
      context.queue.launch(kernels.k, { grid: 300, block: 1024, cooperative: true }, [null]);
    }).rejects.toThrow(LaunchError);
  });
});
