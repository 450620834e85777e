import { afterAll, describe, expect, it } from "vitest";
import { Comparer } from "./compare.ts";
import { printBatch } from "./frame.ts";
import { generateBatch } from "./generate.ts";
import { shrink } from "./shrink.ts";

const seeds = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);

describe("generated programs", () => {
  const comparer = new Comparer();
  afterAll(() => comparer.close());

  it.each(seeds(1, 10))("of seed %d agree three ways", async (seed) => {
    const comparison = { ways: ["fast", "general"], baseline: seed % 2 === 0 } as const;
    expect(await comparer.compare(generateBatch(seed, 3), comparison)).toBeUndefined();
  });

  it.each(seeds(100, 20))("of seed %d pass the emulator's checkers and the IR verifier", async (seed) => {
    expect(await comparer.compare(generateBatch(seed, 6), { ways: ["verifier"], sanitize: true })).toBeUndefined();
  });
});

it("shrinks a batch to the statement that matters", async () => {
  const batch = generateBatch(2, 12);
  const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const smallest = printBatch(await shrink(batch, async (candidate) => printBatch(candidate).includes("ld.const")));
  expect(count(printBatch(batch), /^LOOP/gm)).toBeGreaterThan(1);
  expect([count(smallest, /ld\.const/g), count(smallest, /^LOOP/gm)]).toEqual([1, 0]);
});
