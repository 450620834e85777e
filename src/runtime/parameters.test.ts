import { expect, test } from "vitest";
import { parsePtx } from "../ptx/parse.ts";
import { signatureOf } from "./parameters.ts";

function numberTypes(name: string, body: string) {
  const module = parsePtx(`.version 8.0\n.target sm_80\n.address_size 64
    .visible .entry ${name}(.param .b32 p, .param .b64 q) {
      .reg .b32 %r<4>; .reg .b64 %rd<4>;
      ld.param.b32 %r1, [p]; ld.param.b64 %rd1, [q];
      ${body}
    }`);
  const { slots } = signatureOf({ kind: "ptx", module, entry: module.functions.get(name) });
  return slots.map(({ numberType }) => numberType);
}

test("a parameter declared as plain bits takes numbers as the kernel uses them", () => {
  expect(numberTypes("k", "mov.b32 %r2, %r1; add.f32 %r3, %r2, %r2; ld.global.f64 %rd2, [%rd1];")).toEqual([
    "f32",
    "u64",
  ]);
  expect(numberTypes("k", "cvt.rn.f32.s32 %r2, %r1; cvt.rn.f32.f64 %r3, %rd1;")).toEqual(["u32", "f64"]);
});

test("one that is only stored has no type, unless the C++ name gives it", () => {
  const body = "st.global.b32 [%rd2], %r1; st.global.b64 [%rd2], %rd1;";
  expect(numberTypes("k", body)).toEqual([undefined, undefined]);
  expect(numberTypes("_Z1kfl", body)).toEqual(["f32", "u64"]);
});
