import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("keeps lanes in step around a volatile shared store", () => {
  const body = "ld.volatile.shared.u32 %r0, [tile+4]; st.volatile.shared.u32 [tile], %r0;";
  expect(irAround("mark-lockstep", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = load volatile shared_memory:4(4)
      store volatile shared_memory:4(0, %0)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = load volatile shared_memory:4(4)
      lockstep()
      store volatile shared_memory:4(0, %0)
      lockstep()
      jump b1
    b1: from b0
      exit
    "
  `);
});
