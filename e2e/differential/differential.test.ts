import { afterAll, describe, expect, it } from "vitest";
import { Comparer } from "./compare.ts";
import { printBatch } from "./frame.ts";
import { generateBatch } from "./generate.ts";
import type { Batch } from "./program.ts";
import { shrink } from "./shrink.ts";

const seeds = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);

// Software adapters take long to compile waits, so those come in kernels of one program.
const noWaits = { locks: false, signals: false };

describe("generated programs", () => {
  const comparer = new Comparer();
  afterAll(() => comparer.close());

  it.each(seeds(1, 10))("of seed %d agree three ways", async (seed) => {
    const comparison = { ways: ["fast", "general"], baseline: seed % 2 === 0 } as const;
    expect(await comparer.compare(generateBatch(seed, 3, noWaits), comparison)).toBeUndefined();
  });

  it.each([8, 14, 17, 24])("of seed %d agree with their locks and signals", async (seed) => {
    const batch = generateBatch(seed, 1, { locks: true, signals: true });
    expect(printBatch(batch)).toContain("SPIN");
    expect(await comparer.compare(batch, { ways: ["fast"], baseline: seed > 15 })).toBeUndefined();
  });

  it.each(seeds(20, 3))("of seed %d agree once their arguments are compiled in", async (seed) => {
    const batch = generateBatch(seed, 3, { ...noWaits, specialFloats: true });
    expect(await comparer.compare(batch, { ways: ["specialised"] })).toBeUndefined();
  });

  it.each(seeds(100, 20))("of seed %d pass the emulator's checkers and the IR verifier", async (seed) => {
    expect(await comparer.compare(generateBatch(seed, 6), { ways: ["verifier"], sanitize: true })).toBeUndefined();
  });
});

it("shrinks a batch to the statement that matters", async () => {
  const batch = generateBatch(2, 40);
  const loads = (candidate: Batch) => printBatch(candidate).split("ld.const").length - 1;
  const smallest = await shrink(batch, async (candidate) => loads(candidate) > 0);
  expect(printBatch(smallest).length).toBeLessThan(printBatch(batch).length / 5);
  expect(loads(smallest)).toBe(1);
  expect(smallest.programs.flatMap(({ parts }) => parts.flat())).toHaveLength(1);
});
