import { expect, test } from "vitest";
import { irAround, shaderOf } from "../test-kernels.ts";

test("turns registers into variables, and a guarded store into a branch", () => {
  const body = "setp.lt.u32 %p0, %t, 9; @%p0 st.shared.u32 [tile], %t;";
  expect(irAround("lower", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    setp.lt.u32 %p0, %t, 9; @%p0 st.shared.u32 [tile], %t;
    AFTER
    b0:
      %0: u32 = localAddress()
      set stack_pointer(%0)
      jump b1
    b1: from b0
      %1: u64 = pack(argument_0, argument_4)
      %2: u64 = pack(argument_0, argument_4)
      %3: u64 = pack(argument_8, argument_12)
      %4: u64 = pack(argument_8, argument_12)
      %5: bool = ult(thread, 9)
      set %a(%2)
      set %b(%4)
      set %n(argument_16)
      set %t(thread)
      set %p0(%5)
      branch %5 b2, b3
    b2: from b1
      %6: u32 = get %t()
      store shared:4(0, %6)
      set %t(%6)
      jump b3
    b3: from b1, b2
      jump b4
    b4: from b3
      exit
    "
  `);
});

test("names a division of 64-bit integers as slow", () => {
  const formsOf = (type, register) =>
    shaderOf(`div.${type} ${register}0, ${register}1, ${register}2;`).generalForms.map(({ form }) => form);
  expect(formsOf("u64", "%rd")).toEqual(["wide-division"]);
  expect(formsOf("u32", "%r")).toEqual([]);
});
