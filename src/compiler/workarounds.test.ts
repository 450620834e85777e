/** The workarounds that are not passes. `npm run corpus -- --imitate safari` runs what they give. */
import { expect, test } from "vitest";
import { shaderOf } from "./test-kernels.ts";
import type { Workaround } from "./workarounds.ts";

const wgslOf = (body: string, ...workarounds: Workaround[]) => shaderOf(body, { target: { workarounds } }).wgsl;

test.each([
  "st.global.u8 [%a], %t;",
  "st.shared.u16 [tile], %t; red.shared.add.u32 [%n], 1;",
  "atom.global.cas.b32 %r0, [%a], %n, %t;",
  "atom.global.max.s32 %r0, [%a], %t; red.global.max.u32 [%a+4], %t;",
  "atom.global.add.f32 %r0, [%a], %n; st.global.u32 [%b], %r0;",
  "ld.global.u64 %rd0, [%a]; st.u8 [%rd0], %t;",
])("%s can do without a compare-and-swap", (body) => {
  expect(wgslOf(body)).toContain("atomicCompareExchangeWeak");
  expect(wgslOf(body, "lockInsteadOfSwap")).not.toContain("atomicCompareExchangeWeak");
});

test("an array that needs no compare-and-swap takes no lock", () => {
  const body = "red.global.add.u32 [%a], %t;";
  expect(wgslOf(body, "lockInsteadOfSwap")).toBe(wgslOf(body));
});

test("where fences fail, a kernel is refused only if it has one and writes global memory", () => {
  const around = (space: string) => `st.${space}, %t; membar.gl;`;
  expect(() => wgslOf(around("global.u32 [%a]"), "refuseFences")).toThrow(/a fence cannot work/);
  expect(() => wgslOf(around("shared.u32 [tile]"), "refuseFences")).not.toThrow();
  expect(() => wgslOf("st.global.u32 [%a], %t; membar.cta;", "refuseFences")).not.toThrow();
});

/** Each of `count` loops leaves a value, which is stored at once or only at the end. */
function manyLoops(count: number, keepsAll: boolean): string {
  const store = (at: number) => `st.global.v4.u32 [%a + ${16 * at}], {%w${at}, %x${at}, %y${at}, %z${at}};`;
  const loop = (at: number) => {
    const each = (line: (register: string, index: number) => string) =>
      [..."wxyz"].map((name, index) => line(`%${name}${at}`, index)).join(" ");
    return `${each((register, index) => `add.u32 ${register}, %t, ${index};`)}
      again${at}: ${each((register) => `mad.lo.u32 ${register}, ${register}, %n, ${at + 1};`)}
      setp.lt.u32 %p0, %w${at}, %n; @%p0 bra again${at};`;
  };
  const all = Array.from({ length: count }, (_, at) => at);
  const body = keepsAll ? [...all.map(loop), ...all.map(store)] : all.map((at) => loop(at) + store(at));
  return `.reg .b32 %w<${count}>, %x<${count}>, %y<${count}>, %z<${count}>;\n${body.join("\n")}`;
}

test("past 8,192 bytes values share variables, and are refused only if the device needs them to fit", () => {
  // Each invocation runs eight threads, and has variables for them all.
  const folded = (body: string, ...workarounds: Workaround[]) =>
    shaderOf(body, { target: { workarounds, maxInvocations: 128 }, variant: { block: [1024, 1, 1] } }).wgsl;
  expect(folded(manyLoops(66, false), "limitVariables").match(/\bvar \w+ =/g).length).toBeLessThan(8 * 16);
  expect(() => folded(manyLoops(66, true), "limitVariables")).toThrow(/8,192 bytes of variables/);
  expect(folded(manyLoops(66, true))).toContain("@compute");
});

test("a kernel with warps asks for 32 lanes only where the device has a choice", () => {
  const body = "shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; st.shared.u32 [tile], %r0;";
  expect(shaderOf(body, { target: { subgroupSizeControl: true } }).wgsl).toMatch(
    /enable subgroup_size_control;.*@subgroup_size\(32\)/s,
  );
  expect(shaderOf(body).wgsl).not.toContain("subgroup_size");
});
