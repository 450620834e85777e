/** Shorthands for the tests of passes. */
import { parsePtx } from "../ptx/parse.ts";
import { type Compilation, createCompilation } from "./compilation.ts";
import { compileKernel, type ToolOptions } from "./compile.ts";
import type { CompileOptions, Shader, Variant } from "./plan.ts";
import { desktopTarget, type Target } from "./target.ts";

/** A kernel with two arrays in `%a` and `%b`, a count in `%n`, its thread's index in `%t`, and a shared `tile`. */
export const kernelOf = (body: string, before = ""): string => `.version 8.0
.target sm_80
.address_size 64
${before}
.entry k(.param .u64 a, .param .u64 b, .param .u32 n) {
  .reg .pred %p<4>; .reg .b32 %t, %n, %r<8>; .reg .b64 %a, %b, %rd<8>;
  .shared .align 16 .b8 tile[1024];
  ld.param.u64 %a, [a]; ld.param.u64 %b, [b]; ld.param.u32 %n, [n]; mov.u32 %t, %tid.x;
${body}
  ret;
}`;

export interface Setting extends CompileOptions {
  readonly target?: Partial<Target>;
  readonly variant?: Partial<Variant>;
}

const twoArrays: Variant = {
  block: [64, 1, 1],
  dynamicSharedBytes: 0,
  cooperative: false,
  pointers: [0, 1].map((index) => ({ offset: 8 * index, allocation: index, buffer: index })),
  reachableBuffers: 2,
};

export function compilationOf(body: string, { target, variant, ...options }: Setting = {}): Compilation {
  const module = parsePtx(kernelOf(body));
  const [entry] = module.functions.values();
  return createCompilation(module, entry, { ...desktopTarget, ...target }, { ...twoArrays, ...variant }, options);
}

/** Compiles `kernelOf(body)`, and verifies every pass on the way. */
export function shaderOf(body: string, setting?: Setting, onPass?: ToolOptions["onPass"]): Shader {
  const { module, entry, target, variant, options } = compilationOf(body, setting);
  return compileKernel(module, entry, target, variant, { ...options, verify: true, onPass });
}

/** The IR before and after the first run of a pass. */
export function irAround(pass: string, body: string, setting?: Setting): string {
  const stages: { name: string; ir: string }[] = [];
  shaderOf(body, setting, (name, ir) => stages.push({ name, ir }));
  const at = stages.findIndex(({ name }) => name === pass);
  if (at < 0) throw new Error(`${pass} did not run; these did: ${stages.map(({ name }) => name).join(", ")}`);
  return `\nBEFORE\n${stages[at - 1]?.ir ?? body}\nAFTER\n${stages[at].ir}\n`;
}
