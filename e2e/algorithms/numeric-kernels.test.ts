import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inspectPtx } from "warploom/compiler";

// A call that is not inlined, or a tile that outgrows 16 KB, would still give right answers, only slowly.
test.each([
  ["gemm", "gemm_f32_128_aligned"],
  ["gemm", "add_matrices_f32"],
  ["gemv", "gemv_f32"],
  ["fft", "fft_power_of_two"],
  ["fft", "fft_mixed"],
  ["vectors", "nrm2_f32"],
])("%s's %s needs no general form on default limits", (file, kernel) => {
  const { kernels } = inspectPtx(readFileSync(`src/algorithms/kernels/${file}.ptx`), { kernel, baseline: true });
  expect(kernels.map(({ generalForms }) => generalForms)).toEqual([[]]);
});
