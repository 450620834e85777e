import { expect, test } from "vitest";
import { cudaLinesOf } from "../../code/line-links.ts";
import { demos } from "./index.ts";

// This fails when a .cu file has been edited and build-kernels.sh has not been run.
test.each(demos)("the PTX of $id points at lines of its CUDA that hold code", ({ cuda, ptx, spotlight }) => {
  const lines = cuda.split("\n");
  const linked = [...new Set(cudaLinesOf(ptx))].filter(Boolean).map((line) => lines[line - 1] ?? "");
  expect(linked.filter((text) => /^\s*(\/\/|$)/.test(text))).toEqual([]);
  expect(linked).toContain(lines.find((text) => text.includes(spotlight)));
});
