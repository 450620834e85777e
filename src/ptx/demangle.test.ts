import { expect, test } from "vitest";
import { cppSignature } from "./demangle.ts";
import { findKernel } from "./kernels.ts";
import { parsePtx } from "./parse.ts";

test.each([
  ["saxpy", "saxpy"],
  ["_Z5saxpyifPKfPf", "saxpy(int, float, float const*, float*)"],
  ["_ZL4copyP6float4PKS_", "copy(float4*, float4 const*)"],
  ["_ZN4blas4gemmIfLi16ELb1EEEvPKT_PS1_", "blas::gemm<float, 16, true>(float const*, float*)"],
  ["_ZN12_GLOBAL__N_14initEv", "(anonymous namespace)::init()"],
  ["_Z5applyIZ4mainEUliE_EvT_", "apply<main()::{lambda(int)#1}>(main()::{lambda(int)#1})"],
  ["_Z3oddIXplLi1ELi2EEEvv", "odd"],
  ["_Z99short", "_Z99short"],
])("%s reads as %s", (mangled, signature) => {
  expect(cppSignature(mangled)).toBe(signature);
});

const kernels = ["_Z4fillPi", "_Z4fillPKf", "_ZN2ns3sumIjLj8EEEvPT_", "_ZN2ns3sumIfLj8EEEvPT_", "_ZN2ns4scanEv"];
const module = parsePtx(`.version 8.3 .target sm_80 ${kernels.map((name) => `.entry ${name}() {}`).join(" ")}`);

test.each([
  ["_Z4fillPi", 0],
  ["fill(const float *)", 1],
  ["sum<unsigned, 8u>", 2],
  ["ns::sum<float,8>", 3],
  ["scan", 4],
  ["can", -1],
])("finds %s", (name, index) => {
  expect(findKernel(module, name)?.name).toBe(kernels[index]);
});

test("an ambiguous name lists the choices", () => {
  expect(() => findKernel(module, "fill")).toThrow(
    "module.ptx has 2 kernels named fill; name one of:\n  fill(int*)  (_Z4fillPi)\n  fill(float const*)  (_Z4fillPKf)",
  );
});

test("a lookup by C++ name does not go through the module's kernels again", () => {
  const functions = new Map(module.functions);
  const copy = { ...module, functions };
  findKernel(copy, "scan");
  functions.values = () => expect.unreachable();
  expect(findKernel(copy, "sum<float, 8>")?.name).toBe(kernels[3]);
});
