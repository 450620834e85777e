import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("joins two assignments with a phi", () => {
  const body = "mov.u32 %r0, 1; setp.lt.u32 %p0, %t, 9; @%p0 bra L; mov.u32 %r0, 2; L: st.shared.u32 [tile], %r0;";
  expect(irAround("promote-variables", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = localAddress()
      set stack_pointer(%0)
      jump b1
    b1: from b0
      %1: u64 = pack(argument_0, argument_4)
      %2: u64 = pack(argument_0, argument_4)
      %3: u64 = pack(argument_8, argument_12)
      %4: u64 = pack(argument_8, argument_12)
      %5: bool = ult(thread, 9)
      set %a(%2)
      set %b(%4)
      set %n(argument_16)
      set %t(thread)
      set %r0(1)
      set %p0(%5)
      branch %5 b3, b2
    b2: from b1
      set %r0(2)
      jump b3
    b3: from b1, b2
      %6: u32 = get %r0()
      store shared:4(0, %6)
      set %r0(%6)
      jump b4
    b4: from b3
      exit
    AFTER
    b0:
      %0: u32 = localAddress()
      jump b1
    b1: from b0
      %1: u64 = pack(argument_0, argument_4)
      %2: u64 = pack(argument_0, argument_4)
      %3: u64 = pack(argument_8, argument_12)
      %4: u64 = pack(argument_8, argument_12)
      %5: bool = ult(thread, 9)
      branch %5 b3, b2
    b2: from b1
      jump b3
    b3: from b1, b2
      %6: u32 = phi(1, 2)
      store shared:4(0, %6)
      jump b4
    b4: from b3
      exit
    "
  `);
});
