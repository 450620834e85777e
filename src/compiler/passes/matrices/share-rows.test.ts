import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("fetches the rows' addresses once for loads a constant apart", () => {
  const body = `shl.b32 %r0, %t, 4;
    ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r1}, [%r0];
    ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r2}, [%r0+128];
    st.global.v2.u32 [%a], {%r1, %r2};`;
  expect(irAround("share-rows", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u32 = shl(thread, 4)
      %2: u32 = and(thread, 31)
      %3: u32 = and(thread, 3)
      %4: u32 = mul(%3, 4)
      %5: u32 = shr(%2, 2)
      %6: u32 = collective lane_gather_1(4294967295, %1, %5)
      %7: u32 = and(%6, 4294967280)
      %8: u32 = add(%7, %4)
      %9: u32 = load shared_memory:4(%8)
      %10: u32 = add(%1, 128)
      %11: u32 = collective lane_gather_1(4294967295, %10, %5)
      %12: u32 = and(%11, 4294967280)
      %13: u32 = add(%12, %4)
      %14: u32 = load shared_memory:4(%13)
      %15: u64 = pack(%9, %14)
      store array0:8(%0, %15)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u32 = shl(thread, 4)
      %2: u32 = and(thread, 31)
      %3: u32 = and(thread, 3)
      %4: u32 = mul(%3, 4)
      %5: u32 = shr(%2, 2)
      %6: u32 = shl(thread, 2)
      %7: u32 = collective lane_gather_1(4294967295, %6, %5)
      %8: u32 = and(%7, 252)
      %9: u32 = shl(%8, 2)
      %10: u32 = add(%9, %4)
      %11: u32 = load shared_memory:4(%10)
      %12: u32 = add(%1, 128)
      %13: u32 = add(%9, 128)
      %14: u32 = add(%13, %4)
      %15: u32 = load shared_memory:4(%14)
      %16: u64 = pack(%11, %15)
      store array0:8(%0, %16)
      jump b1
    b1: from b0
      exit
    "
  `);
});
