import { expect, test } from "vitest";
import { irAround } from "../../test-kernels.ts";

test("makes a fetch a load of the descriptor, a load of the texel, and its decoding", () => {
  const body = "tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%a, {%t}]; st.shared.u32 [tile], %r0;";
  expect(irAround("expand-textures", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u32x4 = texture fetch(%0, thread)
      %2: u32 = extract 0(%1)
      store shared:4(0, %2)
      exit
    AFTER
    b0:
      %0: u64 = pack(argument_0, argument_4)
      %1: u64 = zext(argument_0)
      %2: u64 = sub(%0, %1)
      %3: u32x4 = load global:16(%2)
      %4: u64 = add(%2, 16)
      %5: u32 = load global:4(%4)
      %6: u32 = extract 0(%3)
      %7: bool = ult(thread, %6)
      %8: u32 = select(%7, thread, 4294967295)
      %9: u32 = call texture_offset(%3, %5, %8, 0, 0)
      %10: bool = eq(%9, 4294967295)
      %11: u32 = select(%10, 0, %9)
      %12: u32 = and(%11, 4294967280)
      %13: u32 = add(%12, 256)
      %14: u64 = zext(%13)
      %15: u64 = add(%2, %14)
      %16: u32x4 = load global:16(%15)
      %17: u32x4 = call texture_decode(%16, %9, %3, %5, argument_0)
      %18: u32 = extract 0(%17)
      store shared:4(0, %18)
      exit
    "
  `);
});
