import fc from "fast-check";
import { expect, test } from "vitest";
import { blockRange, type Dispatch, volumeOf, wholeGrid } from "./dispatches.ts";

/** The runs of consecutive blocks that the dispatches cover, as a shader works them out, merged. */
function covered([length, rows], dispatches: Dispatch[]) {
  const runs = dispatches.flatMap(({ firstBlock, size, isFolded }) => {
    expect(Math.max(...size)).toBeLessThanOrEqual(65535);
    return Array.from({ length: size[1] * size[2] }, (_, index) => {
      const [y, z] = [index % size[1], Math.floor(index / size[1])];
      const [blockX, blockY] = [firstBlock[0] + (isFolded ? y * size[0] : 0), firstBlock[1] + (isFolded ? 0 : y)];
      if (blockX + size[0] > length || blockY >= rows) throw new Error("a block lies outside the grid");
      const start = ((firstBlock[2] + z) * rows + blockY) * length + blockX;
      return [start, start + size[0]];
    });
  });
  const merged = [];
  for (const [start, end] of runs.sort((a, b) => a[0] - b[0])) {
    if (merged.at(-1)?.[1] === start) merged.at(-1)[1] = end;
    else merged.push([start, end]);
  }
  return merged;
}

const side = fc.integer({ min: 1, max: 5 });
const grids = fc.tuple(fc.oneof(side, fc.integer({ min: 65_000, max: 3_000_000 })), side, side);

test("the whole grid is covered exactly once", () => {
  fc.assert(
    fc.property(grids, (grid) => void expect(covered(grid, wholeGrid(grid))).toEqual([[0, volumeOf(grid)]])),
    { seed: 1 },
  );
});

test("any range of blocks is covered exactly once, within the limit", () => {
  const property = fc.property(grids, fc.nat(), fc.nat(), side, (grid, a, b, parts) => {
    const first = a % volumeOf(grid);
    const end = first + 1 + (b % (volumeOf(grid) - first));
    const limit = Math.ceil((end - first) / parts);
    const dispatches = blockRange(grid, first, end, limit);
    expect(covered(grid, dispatches)).toEqual([[first, end]]);
    expect(dispatches.every(({ size }) => volumeOf(size) <= limit)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("a row that factors is one dispatch, and a prime one two", () => {
  expect([2 ** 18, 1_000_000, 2 ** 31 - 1].map((length) => wholeGrid([length, 1, 1]).length)).toEqual([1, 1, 2]);
});
