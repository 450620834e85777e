import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("makes the root of a negative number a NaN", () => {
  const body = "sqrt.approx.ftz.f32 %r0, %n; st.shared.f32 [tile], %r0;";
  expect(irAround("guard-roots", body, { target: { workarounds: ["guardRoots"] } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = call sqrt(%0)
      writeElement shared_memory(0, %1)
      exit
    AFTER
    b0:
      %0: f32 = asFloat(argument_16)
      %1: bool = ule(2155872256, argument_16)
      %2: f32 = call sqrt(%0)
      %3: u32 = asBits(%2)
      %4: u32 = select(%1, 2147483647, %3)
      %5: f32 = asFloat(%4)
      writeElement shared_memory(0, %5)
      exit
    "
  `);
});
