import { expect, test } from "vitest";
import { shaderOf } from "../../test-kernels.ts";

const at = (stride: number) => `mad.wide.u32 %rd0, %t, ${stride}, %a;`;
const pixel = `${at(3)} st.global.u8 [%rd0], %t; st.global.u8 [%rd0+1], %n; st.global.u8 [%rd0+2], 0;`;
const string = `${at(64)} L: st.global.u8 [%rd0], %n; add.u64 %rd0, %rd0, 1; shr.u32 %n, %n, 1; setp.ne.u32 %p0, %n, 0; @%p0 bra L;`;

test("lanes merge whole pixels, and only where they lie side by side", () => {
  expect(shaderOf(pixel).wgsl.match(/= lanes_adjoining\(\w+, \d/g)).toEqual([expect.stringMatching(/3$/)]);
  expect(shaderOf(pixel.replace("%t, 3", "%t, 5")).wgsl).not.toContain("lanes_adjoining");
});

test("a thread holds bytes back only from an array that nothing reads", () => {
  expect(shaderOf(string).wgsl).toContain("held_mask");
  expect(shaderOf(`${string} ld.global.u32 %r0, [%a]; st.global.u32 [%b], %r0;`).wgsl).not.toContain("held_mask");
});

test("halves are elements unless bytes are stored beside them", () => {
  const [halves, setting] = [`${at(2)} st.global.u16 [%rd0], %t;`, { target: { halfElements: true } }];
  expect(shaderOf(halves, setting).wgsl).toContain("array0: array<f16>");
  expect(shaderOf(`${halves} st.global.u32 [%a+256], %n;`, setting).wgsl).toContain("array0: array<vec2h>");
  expect(shaderOf(`${halves} st.global.u8 [%a+256], %n;`, setting).wgsl).toContain("array0: array<atomic<u32>>");
});

test("keeps words for an array of words whose only halves are counters", () => {
  const body = `shl.b32 %r0, %n, 1; ld.shared.u16 %r1, [%r0]; add.u32 %r1, %r1, 1; st.shared.u16 [%r0], %r1; bar.sync 0;
    shl.b32 %r2, %t, 2; ld.shared.u32 %r3, [%r2]; st.shared.u32 [%r2+512], %r3; st.shared.u32 [%r2+768], %t;
    st.global.u32 [%a], %r3;`;
  const { wgsl } = shaderOf(body, { target: { halfElements: true }, variant: { dynamicSharedBytes: 8192 } });
  expect(wgsl).toContain("atomicXor(");
  expect(wgsl).not.toContain("enable f16");
});
