import { describe, expect, test } from "vitest";
import type { Fault } from "warploom";
import { type Bench, devices, openBench } from "./devices.ts";

const heapBytes = 65536;

async function allocate({ context, run }: Bench, sizes: number[]): Promise<{ blocks: bigint[]; fault?: Fault }> {
  const blocks = context.allocate(BigUint64Array, sizes.length);
  const fault = await run("allocates", [blocks, context.upload(BigUint64Array.from(sizes, BigInt))], sizes.length);
  return { blocks: [...(await blocks.read())], fault };
}

const free = ({ context, run }: Bench, blocks: bigint[], offset = 0): Promise<Fault | undefined> =>
  run("frees", [context.upload(BigUint64Array.from(blocks)), offset], blocks.length);

describe.each(devices)("the heap on %s", (_, options) => {
  test("gives aligned blocks that never overlap, while half of them are replaced again and again", async () => {
    const bench = await openBench({ ...options, heapBytes });
    const live = Array.from({ length: 64 }, () => ({ address: 0n, size: 0 }));
    for (let round = 0; round < 24; round++) {
      const sizes = live.map((_, at) => ((at * 5 + round * (at + 1)) % 3 ? 1 + ((at * 211 + round * 97) % 900) : 0));
      const replaced = live.map(({ address }, at) => (sizes[at] ? address : 0n));
      expect(await free(bench, replaced)).toBeUndefined();
      const { blocks, fault } = await allocate(bench, sizes);
      expect(fault).toBeUndefined();
      for (const [at, size] of sizes.entries()) if (size) live[at] = { address: blocks[at], size };
      const ordered = live.filter(({ size }) => size).sort((a, b) => Number(a.address - b.address));
      expect(ordered.filter(({ address }) => address === 0n || address % 16n !== 0n)).toEqual([]);
      const overlapping = ordered
        .slice(1)
        .filter((next, at) => ordered[at].address + BigInt(ordered[at].size) > next.address);
      expect(overlapping).toEqual([]);
    }
  });

  test("merges freed neighbours into one large block", async () => {
    const bench = await openBench({ ...options, heapBytes });
    const small = await allocate(bench, Array(200).fill(256));
    expect(small.fault).toBeUndefined();
    expect((await allocate(bench, [60000])).fault?.kind).toBe("heap-overflow");
    expect(await free(bench, small.blocks)).toBeUndefined();
    expect((await allocate(bench, [60000])).fault).toBeUndefined();
  });

  test("reports a request that can never fit", async () => {
    const bench = await openBench({ ...options, heapBytes });
    for (const size of [heapBytes + 1, 2 ** 32 - 1, 2 ** 32 + 16]) {
      const { fault } = await allocate(bench, [size]);
      expect(fault).toMatchObject({ kind: "heap-overflow", message: expect.stringContaining("heapBytes") });
    }
  });

  test("refuses to free the middle of a block, other memory, or a block twice", async () => {
    const bench = await openBench({ ...options, heapBytes });
    const { blocks } = await allocate(bench, [100]);
    const refusal = { message: expect.stringContaining("free") };
    expect(await free(bench, blocks, 32)).toMatchObject(refusal);
    expect(await free(bench, [bench.context.allocate(Uint8Array, 64).address])).toMatchObject(refusal);
    expect(await free(bench, blocks)).toBeUndefined();
    expect(await free(bench, blocks)).toMatchObject(refusal);
  });
});
