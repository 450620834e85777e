import { expect, it } from "vitest";
import { irKernel, runIr } from "../../../e2e/support/ir.ts";
import { lowerToPtx } from "../index.ts";

/** Maps doubles through IR that makes `%r` from `%a`. */
async function mapped(text, values) {
  const body = `%at = getelementptr double, ptr %data, i32 %t
    %a = load double, ptr %at, align 8
    ${text}
    store double %r, ptr %at, align 8`;
  return [...(await runIr(irKernel(body), Float64Array.from(values), values.length))];
}

const VALUES = [0, -0, 1.5, -2.5, 1e-310, Infinity, -Infinity, Number.NaN];

it.each([
  ["olt", (a) => a < 1.5],
  ["ult", (a) => !(a >= 1.5)],
  ["one", (a) => a < 1.5 || a > 1.5],
  ["une", (a) => a !== 1.5],
  ["uno", Number.isNaN],
])("fcmp %s treats NaNs as LLVM does", async (predicate, holds) => {
  const text = `%c = fcmp ${predicate} double %a, 1.500000e+00\n%r = uitofp i1 %c to double`;
  expect(await mapped(text, VALUES)).toEqual(VALUES.map((a) => Number(holds(a))));
});

it.each([
  [0b11, Number.isNaN],
  [0b100, (a) => a === -Infinity],
  [0b100000, (a) => Object.is(a, -0)],
  [0b10000000, (a) => a === 1e-310],
  [0b100001000, (a) => Math.abs(a) > 1 && Number.isFinite(a)],
])("is.fpclass knows the mask %i", async (mask, holds) => {
  const text = `%c = call i1 @llvm.is.fpclass.f64(double %a, i32 ${mask})\n%r = uitofp i1 %c to double`;
  expect(await mapped(text, VALUES)).toEqual(VALUES.map((a) => Number(holds(a))));
});

it("converts to and from 128-bit integers, and rounds once", async () => {
  const values = [0, -1.9, 2 ** 64, -(2 ** 100), 2 ** 117, 2 ** 117 + 2 ** 65];
  const added = 2n ** 64n + 1n;
  const text = `%i = fptosi double %a to i128\n%j = add i128 %i, ${added}\n%r = sitofp i128 %j to double`;
  expect(await mapped(text, values)).toEqual(values.map((a) => Number(BigInt(Math.trunc(a)) + added)));
});

it("saturates a conversion where asked to", async () => {
  const text = "%i = call i8 @llvm.fptosi.sat.i8.f64(double %a)\n%r = sitofp i8 %i to double";
  expect(await mapped(text, [5.9, -300, 1e30, Number.NaN])).toEqual([5, -128, 127, 0]);
});

it.each([
  ["half", "0xH3C00", [2, 2048, 2052]],
  ["bfloat", "0xR3F80", [2, 2048, 2048]],
])("rounds the sums of the type %s", async (type, one, sums) => {
  const text = `%h = fptrunc double %a to ${type}\n%s = fadd ${type} %h, ${one}\n%r = fpext ${type} %s to double`;
  expect(await mapped(text, [1, 2048, 2050])).toEqual(sums);
});

it("calls the maths library for what has no instruction", async () => {
  const text = `%m = frem double %a, 4.000000e+00
    %p = call { double, i32 } @llvm.frexp.f64.i32(double %m)
    %f = extractvalue { double, i32 } %p, 0
    %e = extractvalue { double, i32 } %p, 1
    %g = sitofp i32 %e to double
    %r = fadd double %f, %g`;
  expect(await mapped(text, [7, -4.25])).toEqual([2.75, -1.5]);
});

it("fuses a product into a difference only where both may be contracted", async () => {
  const text = (flag) => `%p = fmul ${flag} double %a, %a\n%r = fsub contract double 1.000000e+00, %p`;
  const a = 1 + 2 ** -30;
  expect(await mapped(text("contract"), [a])).toEqual([-(2 ** -29 + 2 ** -60)]);
  expect(await mapped(text(""), [a])).toEqual([-(2 ** -29)]);
});

it("flushes denormals and divides approximately under fast maths", () => {
  const ir = `define float @f(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
    %r = fdiv afn float %a, %b
    ret float %r
  }`;
  expect(lowerToPtx(ir)).toContain("div.approx.ftz.f32");
});
