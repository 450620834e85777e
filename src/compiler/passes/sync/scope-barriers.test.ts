import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

test("has only the last barrier between two accesses order storage", () => {
  const body = "st.global.u32 [%a], 1; bar.sync 0; bar.sync 0; st.global.u32 [%a], 2; bar.sync 0;";
  expect(irAround("scope-barriers", body, { target: { orderedAccesses: false } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      store array0:4(%0, 1)
      barrier()
      barrier()
      store array0:4(%0, 2)
      barrier()
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      store array0:4(%0, 1)
      barrier()
      barrier storage()
      store array0:4(%0, 2)
      barrier()
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("orders storage only for a fence where the device's barrier does that anyway", () => {
  const body = "st.global.u32 [%a], 1; bar.sync 0; st.global.u32 [%a], 2;";
  expect(shaderOf(body).wgsl).not.toContain("storageBarrier");
  expect(shaderOf(`${body} membar.gl;`).wgsl).toContain("storageBarrier");
});
