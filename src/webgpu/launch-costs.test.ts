import { expect, test } from "vitest";
import { LaunchCosts, predictMs } from "./launch-costs.ts";

function measured(...samples: [sizes: number[], ms: number][]) {
  const costs = new LaunchCosts();
  for (const [sizes, ms] of samples) costs.record(sizes, ms);
  return (...sizes: number[]) => {
    const sample = costs.find(sizes);
    return sample && predictMs(sample, sizes);
  };
}

test("a time speaks for smaller launches, and in proportion for those up to twice the size", () => {
  const predict = measured([[100, 10], 4]);
  expect([predict(100, 10), predict(1, 0), predict(150, 10), predict(100, 20)]).toEqual([4, 4, 6, 8]);
  expect([predict(201, 10), predict(1, 21)]).toEqual([undefined, undefined]);
});

test("a scalar that was zero says nothing of another value", () => {
  expect(measured([[100, 0], 1])(100, 1)).toBeUndefined();
});

test("long and short launches of one kernel are told apart, in whichever order they come", () => {
  const predict = measured([[100, 1e6], 5000], [[100, 1], 0.1]);
  expect([predict(100, 1e6), predict(100, 1), predict(100, 1000)]).toEqual([5000, 0.1, undefined]);
});

test("a launch that has become slower raises the bound of the larger ones, and one that is faster again its own", () => {
  const slower: [number[], number][] = [
    [[1000], 1],
    [[10], 0.1],
    [[10], 20],
  ];
  expect([10, 1000].map((blocks) => measured(...slower)(blocks))).toEqual([20, 20]);
  expect([10, 1000].map((blocks) => measured(...slower, [[10], 0.1])(blocks))).toEqual([0.1, 20]);
});

test("a thousand shapes of a short kernel are all remembered", () => {
  const shapes = Array.from({ length: 1000 }, (_, step) => [1000 - step, step]);
  const predict = measured(...shapes.map((sizes): [number[], number] => [sizes, 0.01]));
  expect(shapes.filter((sizes) => predict(...sizes) === undefined)).toEqual([]);
});
