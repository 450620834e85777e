import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("cuts the kernel at a barrier, and keeps what lives across it", () => {
  const body = "mul.lo.u32 %r0, %t, 3; bar.sync 0; shr.u32 %r0, %r0, 1; st.shared.u32 [tile], %r0;";
  expect(irAround("phase-loop", body, { generalForms: true })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      beginPhases()
      %0: u32 = mul(thread, 3)
      barrier()
      %1: u32 = shr(%0, 1)
      writeElement shared_memory(0, %1)
      endPhases exit()
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      write ready(1)
      jump b1
    b1: from b0, b7
      jump b2
    b2: from b1
      %0: u32 = read ready()
      %1: bool = ne(%0, 0)
      branch %1 b3, b6
    b3: from b2
      %2: u32 = read position()
      switch [[1]] %2 b4, b5
    b4: from b3
      write position(0)
      %3: u32 = read %r0()
      %4: u32 = shr(%3, 1)
      writeElement shared_memory(0, %4)
      write waiting_for(0)
      write position(4294967295)
      jump b6
    b5: from b3
      %5: u32 = mul(thread, 3)
      write %r0(%5)
      write position(1)
      write waiting_for(1)
      jump b6
    b6: from b5, b4, b2
      %6: u32 = read waiting_for()
      %7: u32 = read wait_mask()
      effect phase_announce_block(%6, %7)
      barrier()
      %8: u32 = effect phase_ready_block(%6, %7)
      write ready(%8)
      %9: bool = ne(%8, 0)
      vote(%9)
      %10: bool = voteResult()
      branch %10 b7, b8
    b7: from b6
      jump b1
    b8: from b6
      %11: u32 = read waiting_for()
      %12: bool = ne(%11, 0)
      branch %12 b9, b10
    b9: from b8
      fault deadlock()
      jump b10
    b10: from b8, b9
      %13: u32 = read position()
      switch [[4294967295]] %13 b11, b12
    b11: from b10
      jump b12
    b12: from b11, b10
      jump b13
    b13: from b12
      exit
    "
  `);
});
