import { expect, test } from "vitest";
import { expressionsAt } from "./hover.ts";

// The pointer is on the character after ^.
test.each([
  ["sum += ^total;", ["total"]],
  ["threadIdx.^x + 1", ["threadIdx.x"]],
  ["^tile[ty][order[k]] = 0", ["tile", "tile[ty][order[k]]"]],
  ["tile[ty][^order[k]] = 0", ["order", "order[k]"]],
  ["bodies[i + 1]->^mass.x", ["bodies[i + 1]->mass", "bodies[i + 1]->mass.x"]],
  ["add.f32 ^%f3, %f1;", ["%f3"]],
  ["a + ^12", []],
  ["a; // ^a", []],
])("%s", (line, expressions) => {
  expect(expressionsAt(line.replace("^", ""), line.indexOf("^"))).toEqual(expressions);
});
