import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

const asserts = "setp.ge.u32 %p0, %t, %n; @%p0 trap;";

test("turns off the global stores of a thread that has faulted, and takes it to the barrier", () => {
  const body = `${asserts} st.shared.u32 [tile], 1; bar.sync 0; st.global.u32 [%a], 1;`;
  expect(irAround("linger-after-faults", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: bool = ule(argument_16, thread)
      branch %1 b1, b2
    b1: from b0
      fault trap()
      jump b3
    b2: from b0
      store shared_memory:4(0, 1)
      barrier()
      store array0:4(%0, 1)
      jump b3
    b3: from b1, b2
      jump b4
    b4: from b3
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: bool = ule(argument_16, thread)
      branch %1 b1, b2
    b1: from b0
      fault trap()
      jump b2
    b2: from b0, b1
      %2: bool = phi(0, 1)
      jump b3
    b3: from b2
      %3: bool = not(%2)
      store shared_memory:4(0, 1)
      barrier()
      branch %3 b4, b5
    b4: from b3
      store array0:4(%0, 1)
      jump b5
    b5: from b3, b4
      jump b6
    b6: from b5
      jump b7
    b7: from b6
      exit
    "
  `);
});

test("leaves a loop of barriers with no guard", () => {
  const body = `L: ${asserts} bar.sync 0; sub.u32 %n, %n, 3; setp.ne.u32 %p1, %n, 0; @%p1 bra L;`;
  expect(shaderOf(body).generalForms).toEqual([]);
});

test("lets a thread exit if it has no others to meet", () => {
  const [before, after] = irAround("linger-after-faults", `bar.sync 0; ${asserts} st.global.u32 [%a], 1;`).split(
    "AFTER",
  );
  expect(`\nBEFORE${after}`).toBe(before);
});
