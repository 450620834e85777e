import { expect, test } from "vitest";
import { channelTypes, texelFields } from "../../../ptx/images.ts";
import { irAround } from "../../test-kernels.ts";

test("makes a fetch one load of the texel, once the handle's format is known", () => {
  const body = "tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%a, {%t}]; st.shared.u32 [tile], %r0;";
  const format = (channelTypes.indexOf("u32") << texelFields.channelType) | (1 << texelFields.channels);
  expect(irAround("expand-textures", body, { variant: { knownWords: new Map([[0, format]]) } })).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = pack(6144, argument_4)
      %1: u32x4 = texture fetch(%0, thread)
      %2: u32 = extract 0(%1)
      store shared:4(0, %2)
      exit
    AFTER
    b0:
      %0: u64 = pack(6144, argument_4)
      %1: u64 = add(%0, 18446744073709545472)
      %2: u32x4 = load global:16(%1)
      %3: u32 = extract 0(%2)
      %4: bool = ult(thread, %3)
      %5: u32 = select(%4, thread, 0)
      %6: u32 = shl(%5, 2)
      %7: u32 = add(%6, 256)
      %8: u64 = zext(%7)
      %9: u64 = add(%1, %8)
      %10: u32 = load global:4(%9)
      %11: u32 = select(%4, %10, 0)
      store shared:4(0, %11)
      exit
    "
  `);
});
