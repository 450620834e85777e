import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("trusts the mask only where whole warps arrive", () => {
  const body = `setp.lt.u32 %p0, %t, 9; vote.sync.ballot.b32 %r0, %p0, -1; @%p0 vote.sync.ballot.b32 %r0, %p0, 511;
    st.shared.u32 [tile], %r0;`;
  expect(irAround("choose-schedule", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: bool = ult(thread, 9)
      %1: u32 = select(%0, 1, 0)
      %2: u32 = collective warp_ballot of members(4294967295, %1)
      branch %0 b1, b2
    b1: from b0
      %3: u32 = collective warp_ballot of members(511, %1)
      jump b2
    b2: from b0, b1
      %4: u32 = phi(%2, %3)
      store shared_memory:4(0, %4)
      jump b3
    b3: from b2
      exit
    AFTER
    b0:
      %0: bool = ult(thread, 9)
      %1: u32 = select(%0, 1, 0)
      %2: u32 = collective warp_ballot(4294967295, %1)
      branch %0 b1, b2
    b1: from b0
      %3: u32 = collective warp_ballot of members(511, %1)
      jump b2
    b2: from b0, b1
      %4: u32 = phi(%2, %3)
      store shared_memory:4(0, %4)
      jump b3
    b3: from b2
      exit
    "
  `);
});
