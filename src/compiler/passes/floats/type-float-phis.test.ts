import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("keeps a running sum a float around its loop", () => {
  const body = "mov.u32 %r0, 0; L: add.f32 %r0, %r0, %n; setp.lt.f32 %p0, %r0, 9.0; @%p0 bra L;";
  expect(irAround("type-float-phis", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = shl(zero, 1)
      jump b1
    b1: from b0, b1
      %1: u32 = phi(%0, %5)
      %2: f32 = asFloat(%1)
      %3: f32 = asFloat(argument_16)
      %4: f32 = fadd(%2, %3)
      %5: u32 = asBits(%4)
      %6: u32 = xor(zero, 1091567616)
      %7: f32 = asFloat(%6)
      %8: bool = flt(%4, %7)
      branch %8 b1, b2
    b2: from b1
      exit
    AFTER
    b0:
      %0: u32 = shl(zero, 1)
      %1: f32 = asFloat(%0)
      jump b1
    b1: from b0, b1
      %2: f32 = phi(%1, %4)
      %3: f32 = asFloat(argument_16)
      %4: f32 = fadd(%2, %3)
      %5: u32 = xor(zero, 1091567616)
      %6: f32 = asFloat(%5)
      %7: bool = flt(%4, %6)
      branch %7 b1, b2
    b2: from b1
      exit
    "
  `);
});
