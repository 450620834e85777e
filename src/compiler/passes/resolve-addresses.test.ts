import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("ties an argument to its array, and a chosen pointer to both", () => {
  const body = `setp.lt.u32 %p0, %t, 9; selp.b64 %rd0, %a, %b, %p0; ld.global.u32 %r0, [%a];
    st.global.u32 [%rd0], %r0;`;
  expect(irAround("resolve-addresses", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: bool = ult(thread, 9)
      %3: u64 = select(%2, %0, %1)
      %4: u32 = load global:4(%0)
      store global:4(%3, %4)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: bool = ult(thread, 9)
      %3: u64 = select(%2, %0, %1)
      %4: u32 = load array0:4(%0)
      store array0|array1:4(%3, %4)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("sends a loaded pointer through the table", () => {
  const body = "ld.global.u64 %rd0, [%a]; st.global.u32 [%rd0], %t;";
  expect(irAround("resolve-addresses", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = load global:8(%0)
      store global:4(%1, thread)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = load table:8(%0)
      store table:4(%1, thread)
      jump b1
    b1: from b0
      exit
    "
  `);
});
