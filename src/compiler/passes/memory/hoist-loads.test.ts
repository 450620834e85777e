import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("starts a load from a read-only array ahead of a sum, but not one from the array that it changes", () => {
  const body =
    "red.global.add.f32 [%b], %n; ld.global.u32 %r0, [%a]; ld.global.u32 %r1, [%b+8]; st.global.u32 [%b+4], %r0; st.global.u32 [%b+12], %r1;";
  expect(irAround("hoist-loads", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = sar(argument_8, 2)
      %1: u32 = effect array1_add_f32_unseen_by_subgroup(%0, argument_16)
      %2: u32 = sar(argument_0, 2)
      %3: u32 = readElement array0(%2)
      %4: u32 = add(%0, 2)
      %5: u32 = readElement array1(%4)
      %6: u32 = add(%0, 1)
      writeElement array1(%6, %3)
      %7: u32 = add(%0, 3)
      writeElement array1(%7, %5)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = sar(argument_8, 2)
      %1: u32 = sar(argument_0, 2)
      %2: u32 = readElement array0(%1)
      %3: u32 = effect array1_add_f32_unseen_by_subgroup(%0, argument_16)
      %4: u32 = add(%0, 2)
      %5: u32 = readElement array1(%4)
      %6: u32 = add(%0, 1)
      writeElement array1(%6, %2)
      %7: u32 = add(%0, 3)
      writeElement array1(%7, %5)
      jump b1
    b1: from b0
      exit
    "
  `);
});
