import fc from "fast-check";
import { expect, test } from "vitest";
import { FreeRanges } from "./free-ranges.ts";

test("it takes the first gap that fits, and is whole again when all is given back", () => {
  const property = fc.property(fc.array(fc.integer({ min: -20, max: 20 }), { maxLength: 80, size: "max" }), (moves) => {
    const ranges = new FreeRanges(100);
    const cells = new Array(100).fill(".");
    const taken: [number, number][] = [];
    for (const move of moves) {
      if (move > 0) {
        const start = cells.join("").indexOf(".".repeat(move));
        expect(ranges.take(move) ?? -1).toBe(start);
        if (start >= 0 && taken.push([start, move])) cells.fill("#", start, start + move);
      } else if (taken.length > 0) {
        const [[start, size]] = taken.splice(-move % taken.length, 1);
        ranges.give(start, size);
        cells.fill(".", start, start + size);
      }
    }
    for (const [start, size] of taken) ranges.give(start, size);
    expect(ranges.take(100)).toBe(0);
  });
  fc.assert(property, { seed: 1 });
});
