import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("keeps a tile plain beside an atomic counter", () => {
  const body = "shl.b32 %r0, %t, 2; st.shared.u32 [%r0], %t; red.shared.add.u32 [tile+512], 1;";
  expect(irAround("separate-atomics", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = shl(thread, 2)
      store shared_memory:4(%0, thread)
      %1: u32 = atomic add shared_memory:4(512, 1)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = shl(thread, 2)
      store shared_low:4(%0, thread)
      %1: u32 = atomic add shared_high:4(256, 1)
      jump b1
    b1: from b0
      exit
    "
  `);
});
