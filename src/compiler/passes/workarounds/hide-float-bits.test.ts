import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

test("hides that bits are a computed float's", () => {
  const body = "add.f32 %r0, %n, %t; and.b32 %r0, %r0, 0x7f800000; st.shared.u32 [tile], %r0;";
  expect(irAround("hide-float-bits", body, { target: { workarounds: ["hideFloatBits"] } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = asFloat(thread)
      %2: f32 = fadd(%0, %1)
      %3: u32 = asBits(%2)
      %4: u32 = and(%3, 2139095040)
      writeElement shared_memory(0, %4)
      exit
    AFTER
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = asFloat(thread)
      %2: f32 = fadd(%0, %1)
      %3: u32 = asBits(%2)
      %4: u32 = sub(%3, zero)
      %5: u32 = and(%4, 2139095040)
      writeElement shared_memory(0, %5)
      exit
    "
  `);
});

test("hides the operands of the library's functions, which test their bits", () => {
  const body = "add.f32 %r0, %n, %t; tanh.approx.f32 %r0, %r0; st.shared.f32 [tile], %r0;";
  const { wgsl } = shaderOf(body, { target: { workarounds: ["hideFloatBits"] } });
  expect(wgsl.slice(0, wgsl.indexOf("fn f32_tanh")).match(/- args\.zero/g)).toHaveLength(1);
});
