import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("folds a known branch, shares equal values and drops dead ones", () => {
  const body = `setp.lt.u32 %p0, %t, 64; mul.lo.u32 %r0, %t, 3; @%p0 bra L; trap; L: mul.lo.u32 %r1, %t, 3;
    st.shared.u32 [%r1], %r0;`;
  expect(irAround("simplify", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = localAddress()
      jump b1
    b1: from b0
      %1: u64 = pack(argument_0, argument_4)
      %2: u64 = pack(argument_0, argument_4)
      %3: u64 = pack(argument_8, argument_12)
      %4: u64 = pack(argument_8, argument_12)
      %5: u32 = mul(thread, 3)
      branch 1 b2, b3
    b2: from b1
      %6: u32 = mul(thread, 3)
      store shared:4(%6, %5)
      jump b4
    b3: from b1
      fault trap()
      jump b4
    b4: from b3, b2
      exit
    AFTER
    b0:
      %0: u32 = mul(thread, 3)
      store shared:4(%0, %0)
      exit
    "
  `);
});
