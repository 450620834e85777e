import { expect, test } from "vitest";
import { BatchSize } from "./batch-size.ts";

const levelZero = { start: 4, minimum: 1, maximum: 6, step: 1, fullThreshold: 8, earlyThreshold: 3 };
const repeat = (times: number, action: () => void) => Array.from({ length: times }, action);

test("it grows a step for every nine full batches, up to the maximum", () => {
  const size = new BatchSize(levelZero);
  const targets = repeat(36, () => {
    size.closedFull();
    return size.target;
  });
  expect([7, 8, 16, 17, 35].map((index) => targets[index])).toEqual([4, 5, 5, 6, 6]);
});

test("it shrinks below the length of batches that keep closing early", () => {
  const size = new BatchSize(levelZero);
  repeat(3, () => size.closedEarly(3));
  expect(size.target).toBe(4);
  size.closedEarly(3);
  expect(size.target).toBe(2);
});
