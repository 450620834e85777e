import { expect, test } from "vitest";
import { isStale, kernelFiles } from "./algorithm-kernels.ts";

test("the algorithms' PTX is built from today's sources (npm run build:algorithms)", () => {
  expect(kernelFiles().filter(isStale)).toEqual([]);
});
