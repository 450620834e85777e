/**
 * The `llvm.nvvm.*` intrinsics that are one PTX instruction. A rule matches the start of a name, which may go on with
 * overloaded types, and writes the instruction with these operands:
 *
 *     <d>   the results, as `d|p` if there are two     <0>    the first argument
 *     <*>   all the arguments                          <@0>   the first argument as an address
 *
 * A `.space` in the mnemonic becomes the state space that the first argument is known to be in.
 */
type Template = string | ((...groups: string[]) => string);

export type Rule = readonly [pattern: string, template: Template];

const types: Readonly<Record<string, string>> = {
  ...{ f: "f32", d: "f64", h: "f16", bf: "bf16", i: "s32", ui: "u32", ll: "s64", ull: "u64", s: "s16", us: "u16" },
  ...{ v2f16: "f16x2", v2bf16: "bf16x2" },
};

const type = (name: string): string => types[name] ?? name;

const FLOAT = "(f|d|b?f16(?:x2)?|f32|f64|v2b?f16)";
const INTEGER = "(i|ui|ll|ull)";
const OPTIONS = "((?:\\.(?:r[nzmp]|approx|ftz|sat|relu|nan|xorsign|abs))*)";

const roundings: Readonly<Record<string, string>> = { floor: "rmi", ceil: "rpi", trunc: "rzi", round: "rni" };

const arithmetic = (opcode: string, options: string, name: string): string =>
  `${opcode.replace(/^f(?=min|max|abs)/, "")}${options.replace("nan", "NaN")}.${type(name)} <d>, <*>`;

/** Their results depend on their arguments alone. */
export const pureRules: readonly Rule[] = [
  ["sqrt\\.f", "sqrt.rn.f32 <d>, <0>"],
  [`(add|mul|fma|div|rcp|sqrt|rsqrt|sin|cos|lg2|ex2|fmin|fmax|fabs|neg)${OPTIONS}\\.${FLOAT}`, arithmetic],
  ["div\\.full(\\.ftz)?", "div.full$1.f32 <d>, <*>"],
  [
    "(floor|ceil|trunc|round)(\\.ftz)?\\.([fd])",
    (mode, ftz, name) => `cvt.${roundings[mode]}${ftz}.${type(name)}.${type(name)} <d>, <0>`,
  ],
  ["saturate(\\.ftz)?\\.([fd])", (ftz, name) => `cvt${ftz}.sat.${type(name)}.${type(name)} <d>, <0>`],
  [
    `([fd])2${INTEGER}\\.(r[nzmp])(\\.ftz)?`,
    (from, to, mode, ftz) => `cvt.${mode}i${ftz}.${type(to)}.${type(from)} <d>, <0>`,
  ],
  [
    "(f|d|bf|i|ui|ll|ull)2(f|d|h|f16|bf16|tf32)((?:\\.(?:rna|r[nzmp]|ftz|relu|satfinite))+)",
    (from, to, options) => `cvt${options}.${type(to)}.${type(from)} <d>, <0>`,
  ],
  ["ff2(b?f16x2)((?:\\.(?:r[nz]|relu|satfinite))+)", "cvt$2.$1.f32 <d>, <*>"],
  [
    "(ff|f16x2)\\.to\\.(e4m3x2|e5m2x2)\\.rn(\\.relu)?",
    (from, to, relu) => `cvt.rn.satfinite${relu}.${to}.${from === "ff" ? "f32" : from} <d>, <*>`,
  ],
  ["(e4m3x2|e5m2x2)\\.to\\.f16x2\\.rn(\\.relu)?", "cvt.rn$2.f16x2.$1 <d>, <0>"],
  ["d2i\\.lo", "mov.b64 {<d>, _}, <0>"],
  ["d2i\\.hi", "mov.b64 {_, <d>}, <0>"],
  ["lohi\\.i2d", "mov.b64 <d>, {<*>}"],
  ["mulhi\\.(u?(?:s|i|ll))", (name) => `mul.hi.${type(name)} <d>, <*>`],
  ["mul24\\.(u?i)", (name) => `mul24.lo.${type(name)} <d>, <*>`],
  ["sad\\.(u?(?:s|i|ll))", (name) => `sad.${type(name)} <d>, <*>`],
  ["prmt(\\.(?:f4e|b4e))?", "prmt.b32$1 <d>, <*>"],
  ["prmt\\.(rc8|ecl|ecr|rc16)", "prmt.b32.$1 <d>, <0>, 0, <1>"],
  ["fns", "fns.b32 <d>, <*>"],
  ["bmsk\\.(clamp|wrap)", "bmsk.$1.b32 <d>, <*>"],
  ["([sz])ext\\.(clamp|wrap)", (sign, mode) => `szext.${mode}.${sign === "s" ? "s" : "u"}32 <d>, <*>`],
  ["fsh([lr])\\.clamp", "shf.$1.clamp.b32 <d>, <1>, <0>, <2>"],
  ["idp4a\\.([su])\\.([su])", "dp4a.$132.$232 <d>, <*>"],
  ["isspacep\\.(global|shared|local|const)", "isspacep.$1 <d>, <0>"],
  ["read\\.ptx\\.sreg\\.warpsize", "mov.u32 <d>, WARP_SZ"],
  ["read\\.ptx\\.sreg\\.lanemask\\.(\\w\\w)", "mov.u32 <d>, %lanemask_$1"],
  [
    "read\\.ptx\\.sreg\\.(n?(?:tid|ctaid)\\.[xyz]|laneid|n?warpid|n?smid|envreg\\d+|\\w+_smem_size)",
    "mov.u32 <d>, %$1",
  ],
  [
    "read\\.ptx\\.sreg\\.(n?cluster)(id\\.[xyz]|\\.n?cta\\w+(?:\\.[xyz])?)",
    (head, rest) => `mov.u32 <d>, %${head}${rest.replace(/^\./, "_")}`,
  ],
];

const barrierCount = (counted: string): string => (counted === "count" ? "<1>, <2>" : "<1>");

const atomicTypes: Readonly<Record<string, string>> = { add: "u", min: "s", max: "s", inc: "u", dec: "u" };

export const effectRules: readonly Rule[] = [
  ["read\\.ptx\\.sreg\\.(clock|pm\\d|gridid)", "mov.u32 <d>, %$1"],
  ["read\\.ptx\\.sreg\\.(clock64|globaltimer)", "mov.u64 <d>, %$1"],
  ["read\\.ptx\\.sreg\\.globaltimer\\.lo", "mov.u32 <d>, %globaltimer_lo"],
  ["barrier\\.cta\\.(sync|arrive)\\.aligned\\.(?:all|count)", "bar.$1 <*>"],
  ["barrier\\.cta\\.(sync|arrive)\\.(?:all|count)", "barrier.$1 <*>"],
  [
    "barrier\\.cta\\.red\\.(and|or|popc)(\\.aligned)?\\.(all|count)",
    (operation, aligned, counted) =>
      `${aligned ? "bar" : "barrier"}.red.${operation}.${operation === "popc" ? "u32" : "pred"} <d>, <0>, ${barrierCount(counted)}`,
  ],
  ["bar\\.warp\\.sync", "bar.warp.sync <0>"],
  ["membar\\.(cta|gl|sys)", "membar.$1"],
  ["activemask", "activemask.b32 <d>"],
  ["shfl\\.sync\\.(up|down|bfly|idx)\\.[if]32p?", "shfl.sync.$1.b32 <d>, <1>, <2>, <3>, <0>"],
  ["shfl\\.(up|down|bfly|idx)\\.[if]32p?", "shfl.$1.b32 <d>, <*>"],
  ["vote\\.(all|any|uni)\\.sync", "vote.sync.$1.pred <d>, <1>, <0>"],
  ["vote\\.ballot\\.sync", "vote.sync.ballot.b32 <d>, <1>, <0>"],
  ["vote\\.(all|any|uni)", "vote.$1.pred <d>, <0>"],
  ["vote\\.ballot", "vote.ballot.b32 <d>, <0>"],
  ["match\\.(any|all)\\.sync\\.i(32|64)p?", "match.$1.sync.b$2 <d>, <1>, <0>"],
  ["redux\\.sync\\.(add|min|max)", "redux.sync.$1.s32 <d>, <*>"],
  ["redux\\.sync\\.u(min|max)", "redux.sync.$1.u32 <d>, <*>"],
  ["redux\\.sync\\.(and|or|xor)", "redux.sync.$1.b32 <d>, <*>"],
  ["elect\\.sync", "elect.sync <d>, <0>"],
  [
    "atomic\\.(\\w+)\\.gen\\.[if]\\.(cta|sys)\\.([if])(16|32|64)",
    (operation, scope, kind, bits) =>
      `atom.${scope}.space.${operation}.${kind === "f" ? "f" : (atomicTypes[operation] ?? "b")}${bits} <d>, <@0>, <1>${operation === "cas" ? ", <2>" : ""}`,
  ],
  ["cp\\.async\\.(c[ag])\\.shared\\.global\\.(4|8|16)", "cp.async.$1.shared.global <@0>, <@1>, $2"],
  ["cp\\.async\\.(c[ag])\\.shared\\.global\\.(4|8|16)\\.s", "cp.async.$1.shared.global <@0>, <@1>, $2, <2>"],
  ["cp\\.async\\.(commit|wait)\\.(group|all)", "cp.async.$1_$2 <*>"],
  ["cp\\.async\\.mbarrier\\.arrive(\\.noinc)?(?:\\.shared)?", "cp.async.mbarrier.arrive$1.space.b64 <@0>"],
  ["mbarrier\\.init(?:\\.shared)?", "mbarrier.init.space.b64 <@0>, <1>"],
  ["mbarrier\\.inval(?:\\.shared)?", "mbarrier.inval.space.b64 <@0>"],
  [
    "mbarrier\\.arrive(\\.drop)?(\\.noComplete)?(?:\\.shared)?",
    (drop, counted) => `mbarrier.arrive${drop && "_drop"}${counted}.space.b64 <d>, <@0>${counted && ", <1>"}`,
  ],
  ["mbarrier\\.test\\.wait(?:\\.shared)?", "mbarrier.test_wait.space.b64 <d>, <@0>, <1>"],
  ["mbarrier\\.pending\\.count", "mbarrier.pending_count.b64 <d>, <0>"],
  ["prefetch(?:\\.global|\\.local)?\\.(L[12])", "prefetch.space.$1 <@0>"],
  ["nanosleep", "nanosleep.u32 <0>"],
  ["exit", "exit"],
];
