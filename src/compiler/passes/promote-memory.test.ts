import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("makes values of local memory at known addresses", () => {
  const body = `.local .align 4 .b8 depot[8]; st.local.u32 [depot+4], %n; ld.local.u32 %r0, [depot+4];
    st.shared.u32 [tile], %r0;`;
  expect(irAround("promote-memory", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = localAddress()
      %1: u32 = add(%0, 4)
      store local:4(%1, argument_16)
      %2: u32 = load local:4(%1)
      store shared:4(0, %2)
      exit
    AFTER
    b0:
      store shared:4(0, argument_16)
      exit
    "
  `);
});
