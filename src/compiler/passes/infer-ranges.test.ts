import { expect, test } from "vitest";
import { Builder } from "../ir/builder.ts";
import { Graph } from "../ir/graph.ts";
import { printIr } from "../ir/print.ts";
import { inferRanges } from "./infer-ranges.ts";
import { normaliseLoops } from "./normalise-loops.ts";
import { promoteVariables } from "./promote-variables.ts";
import { simplify } from "./simplify.ts";

test("carries a counter's bound and alignment around its loop, and changes no code", () => {
  const b = new Builder(new Graph());
  const { graph } = b;
  const offset = b.variable("offset", b.u32(0));
  b.loop((breakIf) => {
    b.store({ space: "shared", bytes: 4 }, b.get(offset), 1);
    b.set(offset, b.add(b.get(offset), 8));
    breakIf(b.eq(b.get(offset), 1024));
  });
  for (const pass of [promoteVariables, simplify, normaliseLoops]) pass(graph);
  const [phi] = graph.blocks.flatMap((block) => block.phis);
  const before = printIr(graph);
  expect([phi.max, phi.lowZeros]).toEqual([0xffffffff, 0]);
  inferRanges(graph);
  expect([phi.max, phi.lowZeros]).toEqual([1016, 3]);
  expect(printIr(graph)).toBe(before);
});
