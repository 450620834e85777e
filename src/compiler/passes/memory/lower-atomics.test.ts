import { expect, test } from "vitest";
import { type Setting, shaderOf } from "../../test-kernels.ts";

/** The routines that `main` calls on the first array. */
const routinesOf = (body: string, setting?: Setting) =>
  [
    ...shaderOf(body, setting)
      .wgsl.split("fn main")[1]
      .split("\n}")[0]
      .matchAll(/array0_(\w+)/g),
  ]
    .map(([, name]) => name)
    .join(" ");
const keep = "st.global.u64 [%b], %rd0;";

test.each([
  ["red.global.max.s32 [%a], %t;", "atomicMax"],
  ["red.global.max.s32 [%a], %t; red.global.min.u32 [%a+4], %t;", "update_combine_smax atomicMin"],
  ["red.global.inc.u32 [%a], -1;", "atomicAdd"],
  ["red.global.inc.u32 [%a], %n;", "count_up_combine_increment_by_subgroup"],
  ["red.global.inc.u32 [%a], %t;", "update_combine_increment"],
  ["red.global.add.f64 [%a], %b;", "add_f64_unseen_combine64_float_add_by_subgroup"],
  [`atom.global.add.f64 %rd0, [%a], %b; ${keep}`, "update64_combine64_float_add_in_lane_order"],
  [`atom.global.add.u64 %rd0, [%a], 1; ${keep}`, "count64_combine64_add_in_lane_order"],
  ["atom.global.add.u64 %rd0, [%a], 1; st.global.u32 [%b], %rd0;", "add64_unseen"],
  ["red.global.xor.b64 [%a], 1;", "xor64_unseen"],
  ["red.global.max.s64 [%a], 1;", "extreme64_unseen_combine64_smax"],
  [
    "red.global.add.u64 [%a], 1; ld.volatile.global.u64 %rd0, [%a];",
    "update64_combine64_add_by_subgroup change64_combine64_or",
  ],
  [
    "ld.global.u64 %rd0, [%a]; atom.global.cas.b64 %rd0, [%a], %rd0, 1;",
    "change64_combine64_or change64_combine64_compare_exchange",
  ],
])("%s calls %s", (body, routines) => {
  expect(routinesOf(body)).toBe(routines);
});

test("takes the device's 64-bit maximum only for an array that needs nothing else", () => {
  const setting = { target: { wideExtremes: true } };
  expect(routinesOf("red.global.max.u64 [%a], 1;", setting)).toBe("atomicStoreMax");
  expect(routinesOf("red.global.max.u64 [%a], 1; st.global.u32 [%a+8], 1;", setting)).toMatch(/^extreme64/);
});
