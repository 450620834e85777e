import { expect, test } from "vitest";
import { cudaLinesOf, linkedLines, readersOf } from "./line-links.ts";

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

test("a line that was folded into a later expression marks that expression", () => {
  const folded = `  sqrt.rn.f32 %f2, %f1;
  mul.f32 %f3, %f2, %f2;
  setp.gt.f32 %p1, %f1, %f0;
  st.global.v2.f32 [%rd1], {%f3, %f1};
  @%p1 bra DONE;`;
  const maps = { cudaLines: [1, 2, 3, 4, 5], ptxLines: [0, 4, 5], readers: readersOf(folded) };
  expect([1, 2, 3, 4].map((line) => linkedLines(maps, { pane: "CUDA", line }).WGSL)).toEqual([[2], [2], [3], [2]]);
});
