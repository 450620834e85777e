import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

const loop = (address: string, after = "") => `mov.u32 %r0, 0; mov.u32 %r1, 0; mov.u32 %r2, 0;
  again:
  mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r1, %r2}, {%t}, {%n}, {%r1, %r2};
  bar.sync 0;
  add.u32 %r0, %r0, 1; setp.ge.u32 %p0, %r0, %n;
  mad.wide.u32 %rd0, ${address}, 4, %a;
  cp.async.ca.shared.global [tile], [%rd0], 4, %p0;
  @!%p0 bra again;
  ${after}`;

const orderOf = (body: string) =>
  irAround("prefetch-copies", body)
    .split("AFTER")[1]
    .match(/load|mma/g)
    ?.join(" ");

test("starts a copy's load, with its address, ahead of the products", () => {
  expect(irAround("prefetch-copies", loop("%r0"))).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      jump b1
    b1: from b0, b3
      %1: u32 = phi(0, %7)
      %2: u32 = phi(0, %5)
      %3: u32 = phi(0, %6)
      %4: u64 = collective mma_m8n8k16_s8_s8(4294967295, thread, argument_16, %2, %3)
      %5: u32 = lo(%4)
      %6: u32 = hi(%4)
      barrier()
      %7: u32 = add(%1, 1)
      %8: bool = ule(argument_16, %7)
      %9: u64 = zext(%7)
      %10: u64 = mul(%9, 4)
      %11: u64 = add(%10, %0)
      %12: u32 = select(%8, 0, 4)
      %13: bool = ult(%7, argument_16)
      branch %13 b2, b3
    b2: from b1
      %14: u32 = load array0:4(%11)
      jump b3
    b3: from b1, b2
      %15: u32 = phi(0, %14)
      %16: bool = ult(%12, 4)
      %17: u32 = select(%16, 0, 4294967295)
      %18: u32 = and(%15, %17)
      store shared_memory:4(0, %18)
      branch %13 b1, b4
    b4: from b3
      jump b5
    b5: from b4
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      jump b1
    b1: from b0, b3
      %1: u32 = phi(0, %4)
      %2: u32 = phi(0, %10)
      %3: u32 = phi(0, %11)
      %4: u32 = add(%1, 1)
      %5: u64 = zext(%4)
      %6: u64 = mul(%5, 4)
      %7: u64 = add(%6, %0)
      %8: u32 = load array0:4(%7)
      %9: u64 = collective mma_m8n8k16_s8_s8(4294967295, thread, argument_16, %2, %3)
      %10: u32 = lo(%9)
      %11: u32 = hi(%9)
      barrier()
      %12: bool = ule(argument_16, %4)
      %13: u32 = select(%12, 0, 4)
      %14: bool = ult(%4, argument_16)
      branch %14 b2, b3
    b2: from b1
      jump b3
    b3: from b1, b2
      %15: u32 = phi(0, %8)
      %16: bool = ult(%13, 4)
      %17: u32 = select(%16, 0, 4294967295)
      %18: u32 = and(%15, %17)
      store shared_memory:4(0, %18)
      branch %14 b1, b4
    b4: from b3
      jump b5
    b5: from b4
      exit
    "
  `);
});

test("leaves it if the address comes from a product, or the kernel writes the array", () => {
  expect(orderOf(loop("%r1"))).toBe("mma load");
  expect(orderOf(loop("%r0", "st.global.u32 [%a], %r1;"))).toBe("mma load");
});
