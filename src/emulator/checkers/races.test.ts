import { describe, expect, it } from "vitest";
import { Debugger } from "../index.ts";
import { kernelOf, runKernel } from "../test-kernels.ts";

async function messagesOf(body, block, tool) {
  const messages = [];
  const emulator = { checkers: ["races"], debugger: tool, onReport: ({ message }) => messages.push(message) };
  const ptx = kernelOf(body, '.file 1 "k.cu"\n.shared .align 4 .b8 partial[1024];');
  await runKernel(ptx, { block, words: block }, { emulator }).catch(() => {});
  return messages;
}

/** A tree reduction of `value` from each thread, with `sync` after each round. */
const reduction = (value, sync) => `
  .loc 1 1 0
  mov.u32 %r1, partial; mad.lo.u32 %r1, %t, 4, %r1; st.shared.u32 [%r1], ${value}; bar.sync 0;
  mov.u32 %r2, %ntid.x; shr.u32 %r2, %r2, 1;
ROUND:
  .loc 1 2 0
  setp.lt.u32 %p1, %t, %r2; mad.lo.u32 %r3, %r2, 4, %r1;
  @%p1 ld.shared.u32 %r4, [%r3]; @%p1 ld.shared.u32 %r5, [%r1]; add.u32 %r4, %r4, %r5; @%p1 st.shared.u32 [%r1], %r4;
  .loc 1 3 0
  ${sync}
  shr.u32 %r2, %r2, 1; setp.ne.u32 %p2, %r2, 0; @%p2 bra ROUND;`;

const acrossWarps = expect.stringContaining("no __syncthreads() between this write and another warp's read");
const withinWarp = expect.stringContaining("no __syncwarp() between");

describe.each([
  ["zeros", "0"],
  ["distinct numbers", "%t"],
])("a reduction of %s", (_, value) => {
  it("with no barrier is told to add __syncthreads(), and nothing else", async () => {
    expect(await messagesOf(reduction(value, ""), 256)).toEqual([acrossWarps]);
  });

  it("still fails with __syncwarp()", async () => {
    expect(await messagesOf(reduction(value, "bar.warp.sync -1;"), 256)).toEqual([acrossWarps]);
  });

  it("passes with __syncthreads()", async () => {
    expect(await messagesOf(reduction(value, "bar.sync 0;"), 256)).toEqual([]);
  });

  it("by one warp is told to add __syncwarp()", async () => {
    expect(await messagesOf(reduction(value, ""), 32)).toEqual([withinWarp]);
  });
});

const rotation = `
  .loc 1 5 0
  st.global.u32 [%mine], %t; xor.b32 %r6, %t, 1; mad.wide.u32 %d1, %r6, 4, %out; ld.global.u32 %r7, [%d1];`;

it("reports a race across warps ahead of an earlier one within a warp", async () => {
  expect(await messagesOf(rotation + reduction("0", ""), 256)).toEqual([acrossWarps, withinWarp]);
});

it("under a debugger, which stops at once, does not advise __syncwarp() alone to several warps", async () => {
  const messages = await messagesOf(reduction("0", ""), 256, new Debugger({ stopOnFault: false }));
  expect(messages).toContainEqual(acrossWarps);
  expect(messages).not.toContainEqual(withinWarp);
});

it("reports a race within a warp ahead of the fault that follows it", async () => {
  expect(await messagesOf(`${rotation} trap;`, 64)).toEqual([withinWarp, expect.stringContaining("trap")]);
});

it.each([0, 7])("lets threads store %i and read it back, again and again", async (value) => {
  const round = `@%p1 st.shared.u32 [partial], ${value}; @%p1 ld.shared.u32 %r1, [partial];`;
  expect(await messagesOf(`and.b32 %r2, %t, 30; setp.eq.u32 %p1, %r2, 0; ${round.repeat(3)}`, 128)).toEqual([]);
});

it("advises __syncthreads() for a count that several warps read while it is still being added to", async () => {
  const counting = ".loc 1 1 0\n red.shared.add.u32 [partial], 1;\n .loc 1 2 0\n ld.shared.u32 %r1, [partial];";
  expect(await messagesOf(counting, 128)).toEqual([expect.stringContaining("no __syncthreads() between")]);
});
