import { expect, test } from "vitest";
import { findWrongExpressions } from "./special-values.ts";

test.each([0, 1, 2, 3])("NaN, infinities and both zeros survive the shader compiler in kernel %i", async (seed) => {
  expect(await findWrongExpressions(seed)).toEqual([]);
});
