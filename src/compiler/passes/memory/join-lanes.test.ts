import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

const bodyOf = (address: string) => `${address} st.shared.u8 [%r0], %n; red.shared.add.u32 [%n], 1;`;

test("stores the words that a warp's bytes fill", () => {
  expect(irAround("join-lanes", bodyOf("add.u32 %r0, %t, 8;"))).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = add(thread, 8)
      %1: u32 = and(argument_16, 255)
      store shared_memory:1(%0, %1)
      %2: u32 = atomic add shared_memory:4(argument_16, 1)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = add(thread, 8)
      %1: u32 = and(argument_16, 255)
      %2: u32 = and(thread, 3)
      %3: u32 = and(argument_16, 255)
      %4: u32 = shl(%2, 3)
      %5: u32 = shl(%3, %4)
      %6: u32 = sub(0, %2)
      %7: u32 = add(%0, %6)
      %8: u32 = effect quad_union(%5)
      store shared_memory:4(%7, %8)
      %9: u32 = atomic add shared_memory:4(argument_16, 1)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test.each([
  ["start within a word", "add.u32 %r0, %t, 1;"],
  ["may start anywhere", "add.u32 %r0, %t, %n;"],
  ["leave gaps", "shl.b32 %r0, %t, 1;"],
  ["only some lanes store", "mov.u32 %r0, %t; setp.ge.u32 %p0, %t, %n; @%p0 ret;"],
])("leaves bytes that %s", (_, address) => {
  expect(irAround("join-lanes", bodyOf(address))).not.toContain("quad_union");
});
