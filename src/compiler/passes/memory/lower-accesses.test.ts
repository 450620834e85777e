import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("makes elements of plain accesses, and routines of the others", () => {
  const body = "ld.shared.v2.u32 {%r0, %r1}, [tile+8]; st.global.u8 [%a+1], %r0; red.global.max.s32 [%b], %r1;";
  expect(irAround("lower-accesses", body, { target: { warpSubgroups: false } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: u64 = load shared_memory:8(8)
      %3: u32 = lo(%2)
      %4: u32 = hi(%2)
      %5: u64 = add(%0, 1)
      %6: u32 = and(%3, 255)
      store array0:1(%5, %6)
      %7: u32 = atomic smax array1:4(%1, %4)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = pack(argument_8, argument_12)
      %2: u64 = readElement shared_memory(1)
      %3: u32 = lo(%2)
      %4: u32 = hi(%2)
      %5: u32 = lo(%2)
      %6: u32 = hi(%2)
      %7: u64 = add(%0, 1)
      %8: u32 = and(%5, 255)
      %9: u32 = and(%5, 255)
      %10: u32 = add(argument_0, 1)
      %11: u32 = and(%10, 3)
      %12: u32 = shl(%11, 3)
      %13: u32 = shl(%9, %12)
      %14: bool = ne(%11, 0)
      %15: u32 = shl(255, %12)
      %16: u32 = add(argument_0, 1)
      %17: u32 = sar(%16, 2)
      %18: bool = eq(%17, 0)
      effect array0_store_masked(0, 0, 0)
      %19: u32 = not(%15)
      %20: u32 = sar(argument_8, 2)
      %21: u32 = effect array1_atomicMax(%20, %6)
      effect array0_store_masked(%17, %15, %13)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("looks a loaded pointer up in the allocation table", () => {
  const body = "ld.shared.u64 %rd0, [tile]; st.global.u32 [%rd0], %t;";
  expect(irAround("lower-accesses", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = load shared_memory:8(0)
      store table:4(%0, thread)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u64 = readElement shared_memory(0)
      %1: u32 = lo(%0)
      %2: u32 = hi(%0)
      %3: u32 = lo(%0)
      %4: u32 = shr(%3, 2)
      %5: u32 = hi(%0)
      %6: u32 = lo(%0)
      %7: u32 = shr(%6, 31)
      %8: u32 = add(%5, %7)
      %9: u32x4 = call table_entry(%8)
      effect table_store(%4, %8, %9, 0, thread)
      jump b1
    b1: from b0
      exit
    "
  `);
});
