import { expect, test } from "vitest";
import { irAround, shaderOf } from "../../test-kernels.ts";

test("loads and stores a struct's fields at once", () => {
  const body = `shl.b32 %r0, %t, 4; ld.shared.u32 %r1, [%r0]; ld.shared.u8 %r2, [%r0+5];
    st.shared.u32 [%r0+12], %r1; st.shared.u32 [%r0+8], %r2;`;
  expect(irAround("merge-accesses", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u32 = shl(thread, 4)
      %1: u32 = load shared_memory:4(%0)
      %2: u32 = add(%0, 5)
      %3: u32 = load shared_memory:1(%2)
      %4: u32 = add(%0, 12)
      store shared_memory:4(%4, %1)
      %5: u32 = add(%0, 8)
      store shared_memory:4(%5, %3)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = shl(thread, 4)
      %1: u64 = load shared_memory:8(%0)
      %2: u32 = lo(%1)
      %3: u32 = add(%0, 5)
      %4: u32 = hi(%1)
      %5: u32 = shr(%4, 8)
      %6: u32 = and(%5, 255)
      %7: u32 = add(%0, 12)
      %8: u32 = add(%0, 8)
      %9: u64 = pack(%6, %2)
      store shared_memory:8(%8, %9)
      jump b1
    b1: from b0
      exit
    "
  `);
});

test("looks a loaded pointer up once for its fields", () => {
  const body = `ld.shared.u64 %rd0, [tile]; ld.global.u32 %r0, [%rd0+8]; ld.global.u64 %rd1, [%rd0];
    st.shared.u32 [tile+16], %r0; st.shared.u64 [tile+8], %rd1;`;
  expect(shaderOf(body).wgsl.match(/= table_load\w*/g)).toEqual(["= table_load_span3"]);
});
