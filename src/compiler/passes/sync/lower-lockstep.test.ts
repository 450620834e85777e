import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("calls a collective directly in a subgroup", () => {
  const body = "shfl.sync.idx.b32 %r0, %t, 0, 31, -1; st.shared.u32 [tile], %r0;";
  expect(irAround("lower-lockstep", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = collective warp_shuffle(4294967295, thread, 0)
      writeElement shared_memory(0, %0)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = and(thread, 31)
      %1: u32 = effect warp_shuffle(4294967295, %0, thread, 0)
      writeElement shared_memory(0, %1)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("otherwise publishes its operand and meets first", () => {
  const body = "shfl.sync.idx.b32 %r0, %t, 0, 31, -1; st.shared.u32 [tile], %r0;";
  expect(irAround("lower-lockstep", body, { target: { warpSubgroups: false } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = collective warp_shuffle(4294967295, thread, 0)
      writeElement shared_memory(0, %0)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      effect exchange_publish(0, thread)
      exchangeBarrier()
      %0: u32 = and(thread, 31)
      %1: u32 = effect warp_shuffle(4294967295, %0, thread, 0)
      writeElement shared_memory(0, %1)
      jump b1
    b1: from b0
      exit
    "
  `);
});
