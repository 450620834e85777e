import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("hides one side of a difference that a driver would take for zero", () => {
  const body = "sub.f32 %r0, %n, %n; st.shared.u32 [tile], %r0;";
  expect(irAround("keep-special-values", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: f32 = asFloat(argument_16)
      %1: f32 = fsub(%0, %0)
      %2: u32 = asBits(%1)
      store shared_memory:4(0, %2)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: f32 = asFloat(argument_16)
      %1: u32 = shl(zero, 2)
      %2: u32 = add(argument_16, %1)
      %3: f32 = asFloat(%2)
      %4: f32 = fsub(%0, %3)
      %5: u32 = asBits(%4)
      store shared_memory:4(0, %5)
      jump b1
    b1: from b0
      exit
    "
  `);
});
