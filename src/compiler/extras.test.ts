import { expect, test } from "vitest";
import type { PtxFunction } from "../ptx/ast.ts";
import { parsePtx } from "../ptx/parse.ts";
import { buildShader } from "./build-shader.ts";
import { compileKernel } from "./compile.ts";
import { guessVariant } from "./guess-variant.ts";
import { needsExtras } from "./lower/instructions.ts";
import { desktopTarget } from "./target.ts";

const moduleWith = (body: string, before = "") =>
  parsePtx(`.version 8.0
.target sm_80
.address_size 64
${before}
.visible .entry k(.param .u64 data) {
  .reg .b32 %r; .reg .b64 %a, %d;
  ld.param.u64 %a, [data];
  ld.global.b32 %r, [%a];
  ${body}
  st.global.b32 [%a], %r;
  ret;
}`);

test.each([
  ["a video instruction", moduleWith("vadd4.u32.u32.u32 %r, %r, %r, %r;")],
  ["a conversion to f64", moduleWith("cvt.f64.f32 %d, %r;")],
  ["a system function", moduleWith("", ".extern .func free(.param .b64 pointer);")],
])("%s needs the extras", (_, module) => {
  expect(needsExtras(module)).toBe(true);
});

test("an everyday kernel gets the same shader without them", () => {
  const module = moduleWith("div.rz.f32 %r, %r, 0f40400000; atom.global.add.f32 %r, [%a+4], %r;");
  const entry = module.functions.get("k") as PtxFunction;
  const task = [module, entry, desktopTarget, guessVariant(module, entry, undefined, 0), {}] as const;
  expect(needsExtras(module)).toBe(false);
  expect(buildShader(...task).wgsl).toBe(compileKernel(...task).wgsl);
});
