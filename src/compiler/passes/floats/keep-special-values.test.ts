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

test("hides the square of a root, unless it is only cubed", () => {
  const square = "fma.rn.f32 %r0, %n, %n, %t; rsqrt.approx.ftz.f32 %r0, %r0; mul.f32 %r1, %r0, %r0;";
  const after = (rest: string) => irAround("keep-special-values", `${square} ${rest} st.shared.f32 [tile], %r1;`);
  expect(after("")).toContain("zero");
  expect(after("mul.f32 %r1, %r1, %r0;")).not.toContain("zero");
});
