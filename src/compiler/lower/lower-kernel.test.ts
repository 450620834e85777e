import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("turns registers into variables, and a guarded store into a branch", () => {
  const body = "setp.lt.u32 %p0, %t, 9; @%p0 st.shared.u32 [tile], %t;";
  expect(irAround("lower", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    setp.lt.u32 %p0, %t, 9; @%p0 st.shared.u32 [tile], %t;
    AFTER
    b0:
      %0: u32 = localAddress()
      set stack_pointer(%0)
      jump b1
    b1: from b0
      %1: u64 = load param:8(0)
      %2: u32 = lo(%1)
      %3: u32 = hi(%1)
      %4: u64 = load param:8(8)
      %5: u32 = lo(%4)
      %6: u32 = hi(%4)
      %7: u32 = load param:4(16)
      %8: bool = ult(thread, 9)
      set %a(%1)
      set %b(%4)
      set %n(%7)
      set %t(thread)
      set %p0(%8)
      branch %8 b2, b3
    b2: from b1
      %9: u32 = get %t()
      store shared:4(0, %9)
      set %t(%9)
      jump b3
    b3: from b1, b2
      jump b4
    b4: from b3
      exit
    "
  `);
});
