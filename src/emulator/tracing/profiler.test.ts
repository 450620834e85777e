import { describe, expect, it } from "vitest";
import { Profiler } from "../index.ts";
import { kernelOf, runKernel } from "../test-kernels.ts";

async function profileOf(body, shape = {}) {
  const profiler = new Profiler();
  await runKernel(
    kernelOf(body, ".shared .align 16 .b8 tile[8192];"),
    { words: 2048, ...shape },
    { emulator: { tracers: [profiler] } },
  );
  return profiler;
}

describe("Profiler", () => {
  it.each([
    ["u32 %r1", 4, 0],
    ["u32 %r1", 0, 0],
    ["u32 %r1", 8, 1],
    ["u32 %r1", 128, 31],
    ["u32 %r1", 132, 0],
    ["u8 %r1", 1, 0],
    ["u64 %d0", 8, 0],
    ["v4.u32 {%r1, %r2, %r3, %r4}", 16, 0],
    ["v4.u32 {%r1, %r2, %r3, %r4}", 32, 4],
  ])("finds that ld.shared.%s at a stride of %i bytes has %i bank conflicts", async (load, stride, bankConflicts) => {
    const { total } = await profileOf(
      `mov.u32 %r0, tile; mad.lo.u32 %r0, %t, ${stride}, %r0; ld.shared.${load}, [%r0];`,
    );
    expect(total).toMatchObject({ sharedRequests: 1, bankConflicts });
  });

  it.each([
    [4, 0, 4, 4],
    [4, 4, 5, 4],
    [128, 0, 32, 4],
    [0, 0, 1, 1],
  ])("counts the sectors of words %i bytes apart from byte %i", async (stride, offset, sectors, idealSectors) => {
    const { total } = await profileOf(`mad.wide.u32 %d0, %t, ${stride}, %out; ld.global.u32 %r0, [%d0+${offset}];`);
    expect(total).toMatchObject({ globalRequests: 1, sectors, idealSectors });
  });

  it("counts instructions and divergent branches by line", async () => {
    const profiler = await profileOf("setp.lt.u32 %p0, %t, 40;\n@%p0 bra END;\nadd.u32 %r0, %t, 1;\nEND: ret;", {
      block: 96,
    });
    const rows = profiler.lines().slice(-3);
    expect(
      rows.map((row) => [row.place.text, row.warpInstructions, row.threadInstructions, row.divergentBranches]),
    ).toEqual([
      ["@%p0 bra END", 3, 96, 1],
      ["add.u32 %r0, %t, 1", 2, 56, 0],
      ["ret", 3, 96, 0],
    ]);
    profiler.reset();
    expect([profiler.lines(), profiler.total.warpInstructions]).toEqual([[], 0]);
  });
});

describe("trace hooks", () => {
  it("see each instruction before and after, with its masks and accesses, also when the launch fails", async () => {
    const seen = [];
    const tracer = {
      launchStarted: ({ kernel }) => seen.push(`start ${kernel}`),
      beforeInstruction: ({ place, active, enabled }) =>
        place.pc > 3 && seen.push(`${place.text} ${active} ${enabled}`),
      afterInstruction: ({ accesses }) => seen.push(...accesses),
      launchEnded: () => seen.push("end"),
    };
    const ptx = kernelOf("setp.eq.u32 %p0, %t, 2; @%p0 st.u16 [%mine], 1; trap;");
    await expect(runKernel(ptx, { block: 3 }, { emulator: { tracers: [tracer] } })).rejects.toThrow("trap");
    const access = { lane: 2, kind: "write", space: "global", allocation: 0x1000, offset: 8, size: 2 };
    expect(seen).toEqual(["start k", "@%p0 st.u16 [%mine], 1 7 4", access, "trap 7 7", "end"]);
  });
});
