import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("adds 64 bits as two words and a carry", () => {
  const body = "ld.shared.u64 %rd0, [tile]; add.u64 %rd0, %rd0, 5; st.shared.u64 [tile], %rd0;";
  expect(irAround("split-wide", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = readElement shared_memory(0)
      %1: u32 = lo(%0)
      %2: u32 = hi(%0)
      %3: u64 = add(%0, 5)
      %4: u32 = lo(%3)
      %5: u32 = hi(%3)
      writeElement shared_memory(0, %3)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = readElement shared_memory(0)
      %1: u32 = lo(%0)
      %2: u32 = hi(%0)
      %3: u32 = lo(%0)
      %4: u32 = hi(%0)
      %5: u32 = add(%3, 5)
      %6: bool = ult(%5, 5)
      %7: u32 = select(%6, 1, 0)
      %8: u32 = add(%4, %7)
      %9: u64 = pack(%5, %8)
      writeElement shared_memory(0, %9)
      jump b1
    b1: from b0
      exit
    "
  `);
});
