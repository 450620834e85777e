import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("keeps the invocations that fill out the last warp idle", () => {
  const body = "shfl.sync.idx.b32 %r0, %t, 0, 31, -1; st.shared.u32 [tile], %r0;";
  expect(irAround("skip-padding", body, { variant: { block: [40, 1, 1] } })).toMatchInlineSnapshot(`
    "
    BEFORE
    %0: u32 = and(thread, 31)
    %1: u32 = effect warp_shuffle(4294967295, %0, thread, 0)
    writeElement shared_memory(0, %1)
    AFTER
    if ult(thread, 40)
      %0: u32 = and(thread, 31)
      %1: u32 = effect warp_shuffle(4294967295, %0, thread, 0)
      writeElement shared_memory(0, %1)
    "
  `);
});
