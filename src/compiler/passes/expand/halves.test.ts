import { expect, test } from "vitest";
import type { NativeHalfOperation } from "../../target.ts";
import { irAround, shaderOf } from "../../test-kernels.ts";

test("computes a pair of halves in singles", () => {
  const body = "add.f16x2 %r0, %t, %n; st.shared.u32 [tile], %r0;";
  expect(irAround("expand-halves", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = half add f16x2(thread, argument_16)
      store shared_memory:4(0, %0)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = and(argument_16, 65535)
      %1: u32 = shr(argument_16, 16)
      %2: f32 = call f16_unpack(thread)
      %3: u32 = asBits(%2)
      %4: f32 = call f16_unpack(argument_16)
      %5: u32 = asBits(%4)
      %6: f32 = fadd(%2, %4)
      %7: u32 = asBits(%6)
      %8: f32 = call f16_unpack(0)
      %9: u32 = asBits(%8)
      %10: f32 = call f16_unpack_high(argument_16)
      %11: u32 = asBits(%10)
      %12: f32 = fadd(%8, %10)
      %13: u32 = asBits(%12)
      %14: u32 = call f16_pack(%6, %12)
      store shared_memory:4(0, %14)
      jump b1
    b1: from b0
      exit
    "
  `);
});

const wgslOf = (body: string, halfArithmetic?: NativeHalfOperation[]) =>
  shaderOf(`${body} st.shared.u32 [tile], %r0;`, { target: { halfArithmetic } }).wgsl;

test("takes from the device just the operations that it gets right", () => {
  const wgsl = wgslOf("add.f16x2 %r0, %t, %n; fma.rn.f16x2 %r0, %r0, %t, %n;", ["add"]);
  expect(wgsl).toMatch(/enable f16;.*f16x2_add\(.*half_fma_pair\(/s);
});

test("hides from the device an operand that could make it drop a NaN", () => {
  const after = (body: string) =>
    irAround("expand-halves", body, { target: { halfArithmetic: ["mul", "sub"] } }).split("AFTER")[1];
  expect(after("mov.b32 %r1, 0; mul.f16x2 %r0, %t, %r1; st.shared.u32 [tile], %r0;")).toContain(
    "f16x2_mul(thread, zero)",
  );
  expect(after("sub.f16x2 %r0, %t, %t; st.shared.u32 [tile], %r0;")).toContain("add(thread, zero)");
});

test("rounds an fma as a sum if a factor is a power of two", () => {
  expect(wgslOf("mov.b32 %r1, 0x3800c000; fma.rn.f16x2 %r0, %t, %r1, %n;")).not.toContain("half_fma");
  expect(wgslOf("mov.b32 %r1, 0x3800c001; fma.rn.f16x2 %r0, %t, %r1, %n;")).toContain("half_fma");
});
