import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("makes a reciprocal that rounds in a direction a quotient in integers", () => {
  const body = "rcp.rz.f64 %rd0, %b; st.shared.u64 [tile], %rd0;";
  expect(irAround("expand-doubles", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_8, argument_12)
      %1: u64 = double rcp(%0)
      store shared_memory:8(0, %1)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_8, argument_12)
      %1: u64 = call f64_div(4607182418800017408, %0, 1)
      store shared_memory:8(0, %1)
      jump b1
    b1: from b0
      exit
    "
  `);
});
