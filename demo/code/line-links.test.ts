import { expect, test } from "vitest";
import { cudaLinesOf, linkedLines } from "./line-links.ts";

const ptx = `.entry k() {
  .loc 2 5 3
  mov.u32 %r1, %tid.x;
  .loc 1 20 1, function_name outer, inlined_at 2 7 9
  .loc 1 40 1, function_name inner, inlined_at 1 20 1
  add.u32 %r1, %r1, 1;
$L1:
  @%p bra $L1;
}
.file 1 "helpers.cuh"
.file 2 "kernel.cu"`;

test("code inlined from a header belongs to the line that called it", () => {
  expect(cudaLinesOf(ptx)).toEqual([0, 0, 5, 0, 0, 7, 0, 7, 0, 0, 0]);
});

test("a line of any pane leads to its lines in the others", () => {
  const maps = { cudaLines: cudaLinesOf(ptx), ptxLines: [0, 3, 6, 6, 8] };
  expect(linkedLines(maps, { pane: "CUDA", line: 7 })).toEqual({ CUDA: [7], PTX: [6, 8], WGSL: [3, 4, 5] });
  expect(linkedLines(maps, { pane: "WGSL", line: 4 })).toEqual({ CUDA: [7], PTX: [6], WGSL: [3, 4] });
  expect(linkedLines(maps, { pane: "WGSL", line: 1 })).toEqual({ CUDA: [], PTX: [], WGSL: [] });
});
