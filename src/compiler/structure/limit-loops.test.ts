import { expect, test } from "vitest";
import { irAround } from "../test-kernels.ts";

test("counts iterations, and faults past the budget", () => {
  const body = "L: ld.shared.u32 %r0, [tile]; st.shared.u32 [tile], %t; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;";
  expect(irAround("limit-loops", body, { loopBudget: 100 })).toMatchInlineSnapshot(`
    "
    BEFORE
    loop
      %0: u32 = readElement shared_memory(0)
      writeElement shared_memory(0, thread)
      %1: bool = ne(%0, 0)
      if %1
      else
        break
    AFTER
    loop
      %0: u32 = readElement shared_memory(0)
      writeElement shared_memory(0, thread)
      %1: bool = ne(%0, 0)
      if %1
      else
        break
      write iterations(add(read iterations(), 1))
      if ult(100, read iterations())
        fault loop-budget()
        break
    "
  `);
});
