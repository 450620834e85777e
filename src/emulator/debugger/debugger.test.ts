import { describe, expect, it } from "vitest";
import { createContext, UsageError } from "../../index.ts";
import { Debugger } from "../index.ts";
import { HEADER } from "../test-kernels.ts";

const ptx = `${HEADER}.file 1 "src/sum.cu"
.const .b32 weights[2] = {5, 6};
.func (.reg .b32 %sum) triangle(.reg .b32 %n) {
  .reg .pred %done; .reg .b32 %less; .local .align 4 .b8 copy[4];
  .loc 1 2 0
  st.local.u32 [copy], %n; mov.u32 %sum, 0; setp.eq.u32 %done, %n, 0;
  @%done bra BOTTOM;
  .loc 1 3 0
  sub.u32 %less, %n, 1; call (%sum), triangle, (%less); add.u32 %sum, %sum, %n;
  ret;
BOTTOM:
  .loc 1 4 0
  ret;
}
.entry k(.param .u64 out) {
  .reg .b32 %t, %r, %s; .reg .f32 %f; .reg .b64 %mine; .shared .align 4 .b8 tile[256];
  .loc 1 10 0
  mov.u32 %t, %tid.x; cvt.rn.f32.u32 %f, %t; and.b32 %r, %t, 3;
  .loc 1 11 0
  call (%r), triangle, (%r);
  .loc 1 12 0
  mov.u32 %s, tile; mad.lo.u32 %s, %t, 4, %s; st.shared.u32 [%s], %r;
  .loc 1 13 0
  bar.sync 0;
STORE:
  .loc 1 14 0
  ld.param.u64 %mine, [out]; mad.wide.u32 %mine, %t, 4, %mine;
  st.global.u32 [%mine], %r;
}`;

async function start(options = {}, words = 64, checkers = false) {
  const session = new Debugger(options);
  const context = await createContext({ device: "emulator", emulator: { debugger: session, checkers } });
  const { kernels } = await context.loadModule(ptx);
  const out = context.allocate(Int32Array, words);
  const launch = (grid = 1) => context.queue.launch(kernels.k, { grid, block: 64 }, [out]);
  return { session, context, out, launch };
}

const read = (registers, name) => registers.find((register) => register.name === name).value;
const wordsOf = (bytes) => [...new Int32Array(bytes.buffer)];

describe("Debugger", () => {
  it("takes a kernel's name in the source for a filter", async () => {
    const session = new Debugger();
    using context = await createContext({ device: "emulator", emulator: { debugger: session } });
    const module = await context.loadModule(ptx.replace(".entry k(", ".entry _Z3sumPi("));
    session.breakAt({ line: 10 }, { kernel: "other" });
    const wanted = session.breakAt({ line: 10 }, { kernel: "sum" });
    const launched = context.queue.launch(module.kernel("sum"), { grid: 1, block: 1 }, [
      context.allocate(Int32Array, 1),
    ]);
    const stop = await session.stopped();
    expect(stop.breakpoint).toBe(wanted);
    expect(stop.thread.evaluate("(uint8_t)-1").value).toBe(255);
    session.continue();
    await launched;
  });

  it("gives the sizes of a thread's stack and frames, and says which ranges it can read", async () => {
    const { session, launch, out } = await start();
    session.breakAt({ line: 4, file: "sum.cu" }, { thread: [1] });
    const launched = launch();
    const { thread } = await session.stopped();
    const frames = thread
      .backtrace()
      .map(({ address, parameterBytes, localBytes }) => [address, parameterBytes, localBytes]);
    // Each call takes 16 bytes besides its frame.
    expect(frames).toEqual([
      [36n, 0, 4],
      [16n, 0, 4],
      [0n, 0, 0],
    ]);
    expect(thread.stackBytes).toBe(40);
    expect([
      thread.canRead("local", 36, 4),
      thread.canRead("shared", 0, 256),
      thread.canRead("global", out.address, 256),
    ]).toEqual([true, true, true]);
    expect([
      thread.canRead("local", 36, 5),
      thread.canRead("global", out.address, 257),
      thread.canRead("global", 0, 1),
    ]).toEqual([false, false, false]);
    session.abandon();
    await expect(launched).rejects.toThrow("abandoned");
  });

  it.each([[{ label: "STORE" }], [{ pc: 8 }], [{ line: 14, file: "sum.cu" }], [{ ptxLine: 29 }]])(
    "breaks at %j once in each warp",
    async (location) => {
      const { session, launch, out } = await start();
      session.breakAt(location);
      launch();
      const stops = [];
      for (let stop = await session.stopped(); stop; stop = await session.continue())
        stops.push([stop.place.pc, stop.thread.warp, stop.active]);
      expect(stops.sort()).toEqual([
        [8, 0, 0xffffffff],
        [8, 1, 0xffffffff],
      ]);
      expect([...(await out.read())].slice(0, 5)).toEqual([0, 1, 3, 6, 0]);
    },
  );

  it("stops a chosen thread, and reads its registers and every space", async () => {
    const { session, launch, out } = await start();
    session.breakAt({ line: 14 }, { block: [1], thread: [39] });
    launch(2);
    const stop = await session.stopped();
    const { thread } = stop;
    expect(thread.id).toEqual({ block: [1, 0, 0], thread: [39, 0, 0] });
    expect(read(thread.registers(), "%f")).toBe(39);
    expect(
      stop
        .lanes()
        .slice(0, 4)
        .map((lane) => read(lane.registers(), "%r")),
    ).toEqual([0, 1, 3, 6]);
    const content = Object.fromEntries(
      thread.variables().map(({ name, space, address }) => [name, thread.read(space, address, 8)]),
    );
    expect(wordsOf(content.tile)).toEqual([0, 1]);
    expect(wordsOf(content.weights)).toEqual([5, 6]);
    expect(new BigUint64Array(content.out.buffer)[0]).toBe(out.address);
    expect(wordsOf(thread.read("global", out.address + 8n, 8))).toEqual([3, 6]);
    expect(() => thread.read("shared", 255, 2)).toThrow(UsageError);
    expect(await session.continue()).toBeUndefined();
  });

  it("shows each frame of a recursion with its own registers and local memory", async () => {
    const { session, launch } = await start();
    session.breakAt({ label: "BOTTOM", function: "triangle" }, { thread: [2] });
    launch();
    const { thread } = await session.stopped();
    const frames = thread.backtrace();
    expect(frames.map(({ place }) => place.source.line)).toEqual([4, 3, 3, 11]);
    const calls = frames.slice(0, 3);
    expect(calls.map(({ registers }) => read(registers, "%n"))).toEqual([0, 1, 2]);
    expect(calls.flatMap(({ variables: [copy] }) => wordsOf(thread.read("local", copy.address, 4)))).toEqual([0, 1, 2]);
  });

  it("steps by instruction, over, into and out of calls, and through a barrier", async () => {
    const { session, launch } = await start({ stopOnEntry: true });
    launch();
    const entry = await session.stopped();
    expect([entry.reason, entry.place.pc]).toEqual(["entry", 0]);
    expect((await session.step()).place.pc).toBe(1);
    const lines = [];
    for (const unit of ["over", "line", "out", "over", "over"]) {
      const { place, thread } = await session.step(unit);
      lines.push([place.source.line, ...thread.id.thread]);
    }
    expect(lines).toEqual([11, 2, 12, 13, 14].map((line) => [line, 0, 0, 0]));
  });

  it("steps a thread other than the one that stopped", async () => {
    const { session, launch } = await start({ stopOnEntry: true });
    launch();
    const stop = await session.step("instruction", (await session.stopped()).threadAt([40]));
    expect([stop.place.pc, read(stop.thread.registers(), "%t")]).toEqual([1, 40]);
    expect(stop.threadAt([0])).toMatchObject({ state: "waiting", place: { text: "bar.sync 0" } });
  });

  it("watches shared and global memory", async () => {
    const { session, launch, out } = await start();
    session.watch({ space: "shared", address: 4 * 35, size: 4 });
    session.watch({ space: "global", address: out.address + 13n, size: 1 });
    session.watch({ space: "global", address: out.address, size: 256, on: "read" });
    launch();
    const stops = [];
    for (let stop = await session.stopped(); stop; stop = await session.continue())
      stops.push([stop.reason, stop.thread.id.thread[0], stop.place.source.line]);
    expect(stops).toEqual([
      ["watchpoint", 35, 12],
      ["watchpoint", 3, 14],
    ]);
  });

  it("refuses a breakpoint or a watchpoint that could never be reached", () => {
    const session = new Debugger();
    for (const at of [14, { function: "triangle" }]) expect(() => session.breakAt(at)).toThrow(UsageError);
    for (const change of [{ space: "const" }, { on: "store" }, { size: undefined }, { address: 0.5 }])
      expect(() => session.watch({ space: "shared", address: 0, size: 4, ...change })).toThrow(UsageError);
    expect(session.breakpoints).toEqual([]);
  });

  it("jumps over code", async () => {
    const { session, launch, out } = await start();
    const breakpoint = session.breakAt({ line: 11 });
    launch();
    await session.stopped();
    session.remove(breakpoint);
    expect((await session.jump(4)).place.source.line).toBe(12);
    await session.continue();
    const words = await out.read();
    expect([words[3], words[35]]).toEqual([3, 6]);
  });

  it("stops at a fault with the state intact, and then fails the launch", async () => {
    const { session, launch } = await start({}, 50);
    const event = launch();
    const { reason, report, thread } = await session.stopped();
    expect([reason, report.kind, thread.place.text]).toEqual(["fault", "out-of-bounds", "st.global.u32 [%mine], %r"]);
    expect(read(thread.registers(), "%t")).toBe(50);
    expect(() => session.jump(0)).toThrow(UsageError);
    await session.continue();
    await expect(event).rejects.toThrow("out-of-bounds");
  });

  it("lets a fault fail the launch at once when told not to stop there", async () => {
    const { session, launch } = await start({ stopOnFault: false }, 50);
    const event = launch();
    expect(await session.stopped()).toBeUndefined();
    await expect(event).rejects.toThrow("out-of-bounds");
  });

  it("disassembles, and finds basic blocks", async () => {
    const { session, launch } = await start({ stopOnEntry: true });
    launch();
    const code = (await session.stopped()).code("triangle");
    expect(code.instructions[3]).toMatchObject({
      text: "@%done bra BOTTOM",
      ptxLine: 10,
      source: { file: "src/sum.cu", line: 2 },
    });
    expect(code.basicBlock(5)).toEqual({ label: "@4", first: 4, last: 7 });
    expect(code.basicBlock("BOTTOM")).toEqual({ label: "BOTTOM", first: 8, last: 8 });
    expect(() => code.basicBlock("NOWHERE")).toThrow("triangle has no label NOWHERE");
    expect(code.pcOf("BOTTOM")).toBe(8);
  });

  it("pauses, and lets go when abandoned or disposed", async () => {
    const { session, launch, context } = await start();
    const abandoned = launch();
    expect((await session.pause()).reason).toBe("pause");
    session.abandon();
    await expect(abandoned).rejects.toThrow("abandoned");
    const disposed = launch();
    await session.pause();
    context.dispose();
    await expect(disposed).rejects.toThrow();
    expect(session.stop).toBeUndefined();
  });
});
