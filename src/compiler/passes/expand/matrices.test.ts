import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("makes a product one collective", () => {
  const body = `mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r0, %r1}, {%t}, {%n}, {%t, %n};
    st.shared.u32 [tile], %r0;`;
  expect(irAround("expand-matrices", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = matrixProduct m8n8k16 s8(thread, argument_16, thread, argument_16)
      %1: u32 = lo(%0)
      store shared_memory:4(0, %1)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = collective mma_m8n8k16_s8_s8(4294967295, thread, argument_16, thread, argument_16)
      %1: u32 = lo(%0)
      store shared_memory:4(0, %1)
      jump b1
    b1: from b0
      exit
    "
  `);
});
