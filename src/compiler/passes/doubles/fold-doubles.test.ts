import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("computes constants, and divides by a power of two with a product", () => {
  const body = `mul.f64 %rd0, 0d4000000000000000, 0d4000000000000000; div.rn.f64 %rd1, %b, %rd0;
    div.rn.f64 %rd2, %rd1, 0d4008000000000000; st.shared.u64 [tile], %rd2;`;
  expect(irAround("fold-doubles", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_8, argument_12)
      %1: u64 = double mul(4611686018427387904, 4611686018427387904)
      %2: u64 = double div(%0, %1)
      %3: u64 = double div(%2, 4613937818241073152)
      store shared_memory:8(0, %3)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_8, argument_12)
      %1: u64 = double mul(%0, 4598175219545276416)
      %2: u64 = double div(%1, 4613937818241073152)
      store shared_memory:8(0, %2)
      jump b1
    b1: from b0
      exit
    "
  `);
});
