import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("nests a branch, and copies into the phi on each side", () => {
  const body = "mov.u32 %r0, 1; setp.lt.u32 %p0, %t, 9; @%p0 ld.shared.u32 %r0, [tile]; st.shared.u32 [tile], %r0;";
  expect(irAround("structure", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: bool = ult(thread, 9)
      branch %0 b1, b2
    b1: from b0
      %1: u32 = readElement shared_memory(0)
      jump b2
    b2: from b0, b1
      %2: u32 = phi(1, %1)
      writeElement shared_memory(0, %2)
      jump b3
    b3: from b2
      exit
    AFTER
    %0: bool = ult(thread, 9)
    if %0
      %1: u32 = readElement shared_memory(0)
      %2 := %1
    else
      %2 := 1
    writeElement shared_memory(0, %2)
    "
  `);
});
