import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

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
      %4: f32 = call f16_unpack(%0)
      %5: u32 = asBits(%4)
      %6: f32 = fadd(%2, %4)
      %7: u32 = asBits(%6)
      %8: f32 = call f16_unpack(0)
      %9: u32 = asBits(%8)
      %10: f32 = call f16_unpack(%1)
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
