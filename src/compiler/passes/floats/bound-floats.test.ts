import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

test("drops a test that the bounds of a converted integer decide", () => {
  const body = "cvt.rn.f32.u32 %r0, %t; setp.gt.f32 %p0, %r0, 100.0; @%p0 trap; st.shared.u32 [tile], %r0;";
  expect(irAround("bound-floats", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: f32 = call f32_from_s32(thread)
      %1: u32 = asBits(%0)
      %2: u32 = xor(zero, 1120403456)
      %3: f32 = asFloat(%2)
      %4: bool = flt(%3, %0)
      branch %4 b1, b2
    b1: from b0
      fault trap()
      jump b3
    b2: from b0
      store shared:4(0, %1)
      jump b3
    b3: from b1, b2
      exit
    AFTER
    b0:
      %0: f32 = call f32_from_s32(thread)
      %1: u32 = asBits(%0)
      store shared:4(0, %1)
      exit
    "
  `);
});

test("converts the floor of a scaled index with no test for NaN, overflow or sign", () => {
  const body = `cvt.rn.f32.u32 %r0, %t; mul.f32 %r1, %r0, 0.75; cvt.rmi.f32.f32 %r2, %r1; cvt.rzi.s32.f32 %r3, %r2;
    st.shared.u32 [tile], %r3;`;
  expect(shaderOf(body).wgsl).toContain("f32_to_s32_unchecked(f32_trunc(");
});
