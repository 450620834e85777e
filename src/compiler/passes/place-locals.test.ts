import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("gives each indexed local array an aligned address", () => {
  const body = `.local .align 4 .b8 x[4]; .local .align 16 .b8 y[16]; mov.u32 %r0, x; mov.u32 %r1, y;
    add.u32 %r0, %r0, %n; add.u32 %r1, %r1, %n; st.local.u32 [%r0], 1; st.local.u32 [%r1], 2;`;
  expect(irAround("place-locals", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = localAddress()
      %1: u32 = localAddress()
      %2: u32 = add(%0, argument_16)
      %3: u32 = add(%1, argument_16)
      store local:4(%2, 1)
      store local:4(%3, 2)
      exit
    AFTER
    b0:
      %0: u32 = add(argument_16, 16)
      store local:4(argument_16, 1)
      store local:4(%0, 2)
      exit
    "
  `);
});
