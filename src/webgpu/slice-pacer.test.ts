import { expect, test } from "vitest";
import { SlicePacer } from "./slice-pacer.ts";

test.each([0.2, 84])("slices settle at their budget when a round trip takes %d ms", (latency) => {
  const msPerBlock = 0.001;
  const pacer = new SlicePacer(32);
  const work = Array.from({ length: 10 }, () => {
    const blocks = pacer.blocksFor(8);
    pacer.record(blocks, latency + blocks * msPerBlock);
    return blocks * msPerBlock;
  });
  expect(Math.max(...work)).toBeLessThan(8.5);
  expect(work.at(-1)).toBeCloseTo(8, 1);
});

test("the device's own times count, however the round trips vary", () => {
  const pacer = new SlicePacer(4);
  for (const trip of [1, 90, 40, 200, 3, 150]) pacer.record(pacer.blocksFor(8), trip, pacer.blocksFor(8) / 8);
  expect(pacer.blocksFor(8)).toBe(64);
});
