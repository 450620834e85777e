import { describe, expect, it } from "vitest";
import { kernelOf, lanes, runKernel } from "../test-kernels.ts";

const recordMask = "activemask.b32 %r7; st.global.u32 [%mine], %r7;";

describe("reconvergence", () => {
  it("waits for a branch that is laid out after the place where it rejoins", async () => {
    const ptx = kernelOf(
      `setp.lt.u32 %p0, %t, 5; @%p0 bra ASIDE; JOIN: ${recordMask} ret; ASIDE: add.u32 %r0, %t, 1; bra JOIN;`,
    );
    expect(await runKernel(ptx)).toEqual(lanes(() => -1));
  });

  it("keeps lanes that continue a loop in step with those still in the iteration", async () => {
    const ptx = kernelOf(`mov.u32 %r1, -1;
      TOP: activemask.b32 %r2; and.b32 %r1, %r1, %r2; add.u32 %r0, %r0, 1;
      setp.gt.u32 %p0, %r0, 4; @%p0 bra DONE;
      setp.lt.u32 %p1, %t, 16; @%p1 bra TOP;
      add.u32 %r3, %r3, 1; bra TOP;
      DONE: st.global.u32 [%mine], %r1;`);
    expect(await runKernel(ptx)).toEqual(lanes(() => -1));
  });

  it("rejoins after a loop with two entries", async () => {
    const ptx = kernelOf(`setp.lt.u32 %p0, %t, 9; @%p0 bra B;
      A: add.u32 %r0, %r0, 1;
      B: add.u32 %r0, %r0, 2; setp.lt.u32 %p1, %r0, %t; @%p1 bra A; ${recordMask}`);
    expect(await runKernel(ptx)).toEqual(lanes(() => -1));
  });
});

describe("independent threads", () => {
  it("let a lane wait for one that comes later in the code", async () => {
    const ptx = kernelOf(`setp.ne.u32 %p0, %t, 0; @%p0 bra LATER;
      WAIT: ld.volatile.global.u32 %r0, [%out+4]; setp.eq.u32 %p1, %r0, 0; @%p1 bra WAIT;
      LATER: add.u32 %r0, %r0, %t; st.volatile.global.u32 [%mine], %r0;`);
    expect(await runKernel(ptx, { block: 2, words: 2 })).toEqual([1, 1]);
  });

  it("let the first block wait for all the others", async () => {
    const ptx = kernelOf(`mov.u32 %r0, %ctaid.x; setp.ne.u32 %p0, %r0, 0; @%p0 red.global.add.u32 [%out], 1; @%p0 ret;
      WAIT: atom.global.add.u32 %r1, [%out], 0; setp.lt.u32 %p1, %r1, 499; @%p1 bra WAIT; st.global.u32 [%out+4], %r1;`);
    expect(await runKernel(ptx, { grid: 500, block: 1, words: 2 })).toEqual([499, 499]);
  });

  it("let a thread wait on the clock", async () => {
    const ptx = kernelOf(
      "WAIT: nanosleep.u32 10; mov.u32 %r0, %clock; setp.lt.u32 %p0, %r0, 50000; @%p0 bra WAIT; st.global.u32 [%mine], 1;",
    );
    expect(await runKernel(ptx)).toEqual(lanes(() => 1));
  });

  it("meet at a shuffle in a function that they called from different places", async () => {
    const swap = ".func (.reg .b32 %y) swap(.reg .b32 %x) { shfl.sync.bfly.b32 %y, %x, 16, 31, -1; }";
    const body =
      "setp.lt.u32 %p0, %t, 16; @%p0 call (%r0), swap, (%t); @!%p0 call (%r0), swap, (7); st.global.u32 [%mine], %r0;";
    expect(await runKernel(kernelOf(body, swap))).toEqual(lanes((lane) => (lane < 16 ? 7 : lane - 16)));
  });
});
