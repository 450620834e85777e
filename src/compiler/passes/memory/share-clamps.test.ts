import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

const body = `shl.b32 %r0, %n, 2; ld.shared.u32 %r1, [%r0-4]; ld.shared.u32 %r2, [%r0+4]; add.u32 %r3, %r1, %r2;
  st.shared.u32 [tile], %r3;`;

test("clamps two neighbours once, and moves every access past the margin", () => {
  expect(irAround("share-clamps", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = shl(argument_16, 2)
      %1: u32 = add(%0, 4294967292)
      %2: u32 = load shared_memory:4(%1)
      %3: u32 = add(%0, 4)
      %4: u32 = load shared_memory:4(%3)
      %5: u32 = add(%2, %4)
      store shared_memory:4(0, %5)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = shl(argument_16, 2)
      %1: u32 = add(%0, 4294967292)
      %2: u32 = mul(argument_16, 4)
      %3: u32 = sar(%2, 2)
      %4: u32 = add(%3, 4)
      %5: u32 = umin(%4, 264)
      %6: u32 = mul(%5, 4)
      %7: u32 = add(%6, 12)
      %8: u32 = load shared_memory:4(%7)
      %9: u32 = add(%0, 4)
      %10: u32 = add(%6, 20)
      %11: u32 = load shared_memory:4(%10)
      %12: u32 = add(%8, %11)
      store shared_memory:4(32, %12)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("adds no margin where the device has no room for it", () => {
  expect(shaderOf(body).wgsl).toContain("array<u32, 272>");
  expect(shaderOf(body, { target: { maxWorkgroupBytes: 1300 } }).wgsl).toContain("array<u32, 256>");
});
