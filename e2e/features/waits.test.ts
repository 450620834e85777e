/** Waits that never end, and ones that only look so. Those that end soon are in e2e/corpus/waits. */
import { describe, expect, test } from "vitest";
import { KernelFault } from "warploom";
import { devices, openBench } from "./devices.ts";

const kernelOf = (body) => `.version 8.0
.target sm_80
.address_size 64
.entry k(.param .u64 in_cells, .param .u64 in_out) {
  .reg .b32 %t, %seen, %n; .reg .b64 %cells, %out, %at; .reg .pred %p;
  ld.param.u64 %cells, [in_cells]; ld.param.u64 %out, [in_out]; mov.u32 %t, %tid.x; mov.u32 %n, 0;
  ${body}
  END: ret;
}`;

async function launch(options, body, shape = {}) {
  const { context } = await openBench(options);
  const { k } = (await context.loadModule(kernelOf(body))).kernels;
  const [cells, out] = [context.allocate(Uint32Array, 8), context.allocate(Uint32Array, 1)];
  try {
    await context.queue.launch(k, { grid: 1, block: 8, ...shape }, [cells, out]);
    return { result: (await out.read())[0] };
  } catch (error) {
    if (!(error instanceof KernelFault)) throw error;
    return { fault: error.fault, result: (await out.read())[0] };
  }
}

const untilSet = "ld.volatile.global.u32 %seen, [%cells]; setp.eq.u32 %p, %seen, 0;";
const set = "st.volatile.global.u32 [%cells], 1;";
const countsTries = `L: red.global.add.u32 [%out], 1; ${untilSet} @%p bra L; ${set}`;

const inBursts = `L: mov.u32 %n, 0;
  TRY: ${untilSet} @!%p bra DONE; add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 3; @%p bra TRY; bra L;
  DONE:`;

const endless = {
  "a wait in short bursts of tries": `${inBursts} ${set}`,
  "a flag that is set only after the wait": `L: ${untilSet} @%p bra L; ${set}`,
  "a lock that its holder takes twice": `
    A: atom.global.cas.b32 %seen, [%cells], 0, 1; setp.ne.u32 %p, %seen, 0; @%p bra A;
    B: atom.global.cas.b32 %seen, [%cells], 0, 1; setp.ne.u32 %p, %seen, 0; @%p bra B;
    st.volatile.global.u32 [%cells], 0;`,
  "a wait that sleeps ever longer": `L: add.u32 %n, %n, 1; nanosleep.u32 %n; ${untilSet} @%p bra L; ${set}`,
  "a pool with fewer slots than users": `
    L: add.u32 %n, %n, 1; and.b32 %n, %n, 3; mad.wide.u32 %at, %n, 4, %cells;
    atom.global.exch.b32 %seen, [%at], 1; setp.ne.u32 %p, %seen, 0; @%p bra L;
    bar.sync 0; st.volatile.global.u32 [%at], 0;`,
  "a full hash table": `
    L: add.u32 %n, %n, 1; and.b32 %n, %n, 3; mad.wide.u32 %at, %n, 4, %cells;
    atom.global.cas.b32 %seen, [%at], 0, 1; setp.ne.u32 %p, %seen, 0; @%p bra L;`,
  "a counting lock that is never released": `
    L: atom.global.add.u32 %seen, [%cells], 1; setp.eq.u32 %p, %seen, 0; @%p bra END;
    red.global.add.u32 [%cells], -1; bra L;`,
};

describe.each(devices.filter(([, { baseline }]) => !baseline))("on %s", (_, options) => {
  const kind = options.device === "emulator" ? "deadlock" : "timeout";

  test.each(Object.entries(endless))("%s faults", async (_, body) => {
    expect((await launch(options, body)).fault?.kind).toBe(kind);
  });

  test("a cooperative grid faults when it waits for a block too many", async () => {
    const body = `red.global.add.u32 [%cells], 1;
      L: ld.volatile.global.u32 %seen, [%cells]; setp.lt.u32 %p, %seen, 24; @%p bra L;`;
    expect((await launch({ ...options, waitLimit: 64 }, body, { grid: 2, cooperative: true })).fault?.kind).toBe(kind);
  });

  test("a cooperative grid's progress counts blocks, however many threads wait", async () => {
    const body = `red.global.add.u32 [%cells], 1;
      L: ld.volatile.global.u32 %seen, [%cells]; setp.lt.u32 %p, %seen, 24; @%p bra L;`;
    const finished = [];
    const onProgress = (blocks) => finished.push(blocks);
    await launch({ ...options, waitLimit: 64 }, body, { grid: 2, cooperative: true, onProgress });
    expect(finished.filter((blocks) => blocks < 0)).toEqual([]);
  });

  test("a wait that only its short inner loop can leave gives way", async () => {
    const body = `setp.eq.u32 %p, %t, 7; @%p bra DONE; ${inBursts} red.global.add.u32 [%out], 1; ${set}`;
    expect(await launch(options, body)).toEqual({ result: 8 });
  });

  test("a wait outlasts short loops of warp operations that nest", async () => {
    const body = `setp.ne.u32 %p, %t, 7; @%p bra L;
      OUTER: mov.u32 %seen, 0;
      INNER: bar.warp.sync 0x80; add.u32 %seen, %seen, 1; setp.lt.u32 %p, %seen, 16; @%p bra INNER;
      add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 16; @%p bra OUTER;
      st.global.u32 [%out], %n; ${set}
      L: ${untilSet} @%p bra L;`;
    expect(await launch({ ...options, waitLimit: 64 }, body)).toEqual({ result: 16 });
  });

  test("threads that take turns make progress, though only the one whose turn it is sees the count", async () => {
    const body = `L: ld.volatile.global.u32 %seen, [%cells+4]; setp.ne.u32 %p, %seen, %t; @%p bra NEXT;
      atom.global.add.u32 %n, [%out], 1; setp.eq.u32 %p, %n, 999; @%p bra LAST;
      xor.b32 %seen, %t, 1; atom.global.exch.b32 %seen, [%cells+4], %seen;
      NEXT: ${untilSet} @%p bra L; bra END;
      LAST: ${set}`;
    expect(await launch({ ...options, waitLimit: 64 }, body, { block: 2 })).toEqual({ result: 1000 });
  });

  test("a wait outlasts a polling loop with many warp operations in each iteration", async () => {
    const body = `setp.ne.u32 %p, %t, 7; @%p bra L;
      WORK: ${"bar.warp.sync 0x80;".repeat(12)}
      add.u32 %n, %n, 1; ${untilSet} setp.lt.and.u32 %p, %n, 40, %p; @%p bra WORK;
      st.global.u32 [%out], %n; ${set}
      L: ${untilSet} @%p bra L;`;
    expect(await launch({ ...options, waitLimit: 64 }, body)).toEqual({ result: 40 });
  });

  test("a loop that draws from a counter only now and then is not taken for endless", async () => {
    const body = `L: add.u32 %n, %n, 1; and.b32 %n, %n, 3; setp.ne.u32 %p, %n, 3; @%p bra PEEK;
      atom.global.add.u32 %seen, [%out], 1; setp.ge.u32 %p, %seen, 99; @%p bra END;
      PEEK: ${untilSet} @%p bra L;`;
    expect(await launch(options, body, { block: 1 })).toEqual({ result: 100 });
  });

  test("a wait lasts for as long as the thread that it needs is at work", async () => {
    const body = `setp.ne.u32 %p, %t, 7; @%p bra L;
      WORK: add.u32 %n, %n, 1; ${untilSet} setp.lt.and.u32 %p, %n, 20000, %p; @%p bra WORK;
      st.global.u32 [%out], %n; ${set}
      L: ${untilSet} @%p bra L;`;
    expect(await launch({ ...options, waitLimit: 64 }, body)).toEqual({ result: 20000 });
  });

  test("a thread that faults between barriers holds up no other", async () => {
    const body = `L: bar.sync 0; setp.ne.u32 %p, %t, 3; @%p bra NEXT;
      setp.eq.u32 %p, %n, 5; @%p trap; red.global.add.u32 [%out], 1;
      NEXT: bar.sync 0; add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 40; @%p bra L;`;
    expect(await launch(options, body)).toMatchObject({ fault: { kind: "trap", thread: [3, 0, 0] }, result: 5 });
  });

  test.each([
    ["its own", "bar.sync 0; L:"],
    ["the block's", "L: bar.sync 0;"],
    ["the warp's", "L: shfl.sync.bfly.b32 %seen, %t, 1, 31, 255;"],
  ])("an assertion keeps a thread from its stores, and from %s endless loop", async (_, head) => {
    const body = `setp.lt.u32 %p, %t, 99; @%p trap; st.global.u32 [%out], 1;
      ${head} red.global.add.u32 [%out], 1; add.u32 %n, %n, 2; setp.ne.u32 %p, %n, 7; @%p bra L;`;
    expect(await launch(options, body)).toMatchObject({ fault: { kind: "trap" }, result: 0 });
  });

  test("a wait with a barrier in it times out beside one that gives way", async () => {
    const body = `${set} A: ${untilSet} @%p bra A; bar.sync 0;
      B: bar.sync 0; ld.volatile.global.u32 %seen, [%cells]; setp.ne.u32 %p, %seen, 2; @%p bra B;`;
    expect((await launch({ ...options, waitLimit: 64 }, body)).fault?.kind).toBe(kind);
  });

  test("the fault of the thread that is waited for is the one reported", async () => {
    const body = `setp.eq.u32 %p, %t, 7; @%p trap; L: ${untilSet} @%p bra L; ${set}`;
    expect((await launch(options, body)).fault?.kind).toBe("trap");
  });
});

// These race, so CUDA promises them nothing, and NVIDIA's assembler gives their lanes no turns.
test.each([
  ["an uncached load", "ld.global.cv.u32 %seen, [%cells];"],
  ["a plain load after a fence", "membar.gl; ld.global.u32 %seen, [%cells];"],
])("on WebGPU %s waits for another lane too", async (_, load) => {
  const body = `setp.eq.u32 %p, %t, 7; @%p bra DONE;
    L: add.u32 %n, %n, 1; ${load} setp.eq.u32 %p, %seen, 0; setp.lt.and.u32 %p, %n, 50000, %p; @%p bra L;
    red.global.add.u32 [%out], %seen; DONE: ${set}`;
  expect(await launch({ device: "webgpu" }, body)).toEqual({ result: 7 });
});

test.each([64, 2000])("on WebGPU a wait gives up after about a waitLimit of %d rounds", async (waitLimit) => {
  const { fault, result } = await launch({ device: "webgpu", waitLimit }, countsTries, { block: 1 });
  expect(fault?.message).toContain(`${waitLimit} rounds (waitLimit)`);
  expect(result).toBeGreaterThanOrEqual(waitLimit);
  expect(result).toBeLessThanOrEqual(2 * waitLimit);
});
