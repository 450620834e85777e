/** The two forms in which doubles are computed with. Each takes the first three words of a `u32x4`. */
import type { Compilation } from "../../compilation.ts";
import { hasFastDoubles } from "../../idioms/emitter.ts";
import { type Builder, floatBits } from "../../ir/builder.ts";
import { Rounding } from "../../ir/formats.ts";
import type { IntrinsicName } from "../../ir/intrinsics.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { type Parts, partsOf } from "./constants.ts";

type Conversion = "unpack" | "pack" | "fromSingle" | "fromWord" | "toSingle";
type Arithmetic = "negate" | "abs" | "scale" | "add" | "sub" | "mul" | "fma" | "div" | "sqrt";

export interface UnpackedForm {
  readonly routines: Readonly<Record<Conversion | Arithmetic, IntrinsicName>>;
  /** Unpacking keeps every bit, and results are rounded as IEEE 754 says. */
  readonly isExact: boolean;
  constant(b: Builder, bits: Value): Value;
}

const vectorOf = (b: Builder, ...words: number[]): Value => b.join([...words, 0].map((word) => b.u32(word)));

/** See `shaders/float64-limbs.wgsl`. */
export const limbs: UnpackedForm = {
  routines: {
    unpack: "limbs_unpack",
    pack: "limbs_pack",
    fromSingle: "limbs_from_f32",
    fromWord: "limbs_from_word",
    toSingle: "limbs_to_f32",
    negate: "limbs_negate",
    abs: "limbs_abs",
    scale: "limbs_scale",
    add: "limbs_add",
    sub: "limbs_sub",
    mul: "limbs_mul",
    fma: "limbs_fma",
    div: "limbs_div",
    sqrt: "limbs_sqrt",
  },
  isExact: true,
  constant(b, bits) {
    const parts = partsOf(bits);
    if (!parts) return b.call("limbs_unpack", bits);
    const { sign, digits, power } = parts;
    return vectorOf(b, sign * 8 * Number(digits % 2n ** 25n), sign * Number(digits >> 25n), power + 1023);
  },
};

function pairOf({ sign, digits, power }: Parts): number[] {
  const whole = (sign * Number(digits)) / 2 ** 52;
  const high = Math.fround(whole);
  const scale = Math.abs(high) === 2 ? 2 : 1;
  return [floatBits(high / scale), floatBits((whole - high) / scale), power + scale - 1];
}

/** See `shaders/float64-pairs.wgsl`. */
export const pairs: UnpackedForm = {
  routines: {
    unpack: "pair_unpack",
    pack: "pair_pack",
    fromSingle: "pair_from_f32",
    fromWord: "pair_from_word",
    toSingle: "pair_to_f32",
    negate: "pair_negate",
    abs: "pair_abs",
    scale: "pair_scale",
    add: "pair_add",
    sub: "pair_sub",
    mul: "pair_mul",
    fma: "pair_fma",
    div: "pair_div",
    sqrt: "pair_sqrt",
  },
  isExact: false,
  constant(b, bits) {
    const parts = partsOf(bits);
    if (parts) return vectorOf(b, ...pairOf(parts));
    // In sight of a zero or an infinity, a shader compiler would fold away the NaN that it can make.
    const unpacked = b.call("pair_unpack", bits);
    const high = b.xor(b.extract(unpacked, 0), b.graph.word({ kind: "zero" }));
    return b.join([high, b.u32(0), b.extract(unpacked, 2), b.u32(0)]);
  },
};

export const formFor = (compilation: Compilation): UnpackedForm => (hasFastDoubles(compilation) ? pairs : limbs);

/** Whether a constant is the same once it has been unpacked and packed again. */
export const survives = (form: UnpackedForm, constant: Value): boolean =>
  form.isExact || (partsOf(constant)?.digits ?? 0n) % 128n === 0n;

/** Adding a constant near 2^52 rounds to a whole number, which code then takes from the bits. That needs every digit. */
function roundsToWhole({ args, data: { operation } }: ValueOf<"double">): boolean {
  const terms = operation === "fma" ? [args[2]] : operation === "add" || operation === "sub" ? args : [];
  return terms.some((term) => Math.abs((partsOf(term)?.power ?? 0) - 48) <= 8);
}

/** The directed roundings work on IEEE 754's own bits. */
export const computesIn = (form: UnpackedForm, value: Value): value is ValueOf<"double"> =>
  value.op === "double" && value.data.rounding === Rounding.nearest && (form.isExact || !roundsToWhole(value));
