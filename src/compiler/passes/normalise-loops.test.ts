import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("gives a loop with two entries a dispatcher", () => {
  const body = `setp.lt.u32 %p0, %t, 3; setp.lt.u32 %p1, %t, %n; @%p0 bra B; A: st.shared.u32 [tile], 1;
    B: st.shared.u32 [tile], 2; @%p1 bra A;`;
  expect(irAround("normalise-loops", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: bool = ult(thread, 3)
      %1: bool = ult(thread, argument_16)
      branch %0 b3, b1
    b1: from b0
      jump b2
    b2: from b1, b3
      store shared:4(0, 1)
      jump b3
    b3: from b0, b2
      store shared:4(0, 2)
      branch %1 b2, b4
    b4: from b3
      exit
    AFTER
    b0:
      %0: bool = ult(thread, 3)
      %1: bool = ult(thread, argument_16)
      branch %0 b1, b2
    b1: from b0
      jump b4
    b2: from b0
      jump b3
    b3: from b2
      jump b4
    b4: from b1, b3, b11
      %2: u32 = phi(0, 1, %3)
      switch [[0]] %2 b5, b9
    b5: from b4
      store shared:4(0, 2)
      branch %1 b6, b7
    b6: from b5
      jump b11
    b7: from b5
      jump b8
    b8: from b7
      exit
    b9: from b4
      store shared:4(0, 1)
      jump b10
    b10: from b9
      jump b11
    b11: from b10, b6
      %3: u32 = phi(0, 1)
      jump b4
    "
  `);
});

test("gives an endless loop a way out that is never taken", () => {
  const body = "L: st.shared.u32 [tile], 1; bra L;";
  expect(irAround("normalise-loops", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      jump b1
    b1: from b0, b1
      store shared:4(0, 1)
      jump b1
    AFTER
    b0:
      jump b1
    b1: from b0, b2
      store shared:4(0, 1)
      jump b2
    b2: from b1
      %0: bool = ne(zero, 1)
      branch %0 b1, b3
    b3: from b2
      exit
    "
  `);
});
