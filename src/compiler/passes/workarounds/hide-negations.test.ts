import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("hides a negation inside two maxima", () => {
  const body = "abs.s32 %r0, %n; max.s32 %r0, %r0, %t; st.shared.u32 [tile], %r0;";
  expect(irAround("hide-negations", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = sub(0, argument_16)
      %1: u32 = smax(argument_16, %0)
      %2: u32 = smax(%1, thread)
      writeElement shared_memory(0, %2)
      exit
    AFTER
    b0:
      %0: u32 = sub(0, argument_16)
      %1: u32 = xor(%0, zero)
      %2: u32 = smax(argument_16, %1)
      %3: u32 = smax(%2, thread)
      writeElement shared_memory(0, %3)
      exit
    "
  `);
});
