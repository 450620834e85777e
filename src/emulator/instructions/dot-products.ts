/** The sums of a matrix product, rounded as an H100 or H200 rounds them. */
import { add, fusedMultiplyAdd } from "../numbers/arithmetic.ts";
import { exponentOf, F16, F32, F64, type Format, powerOfTwo, roundTo } from "../numbers/formats.ts";
import { clamp } from "./bigints.ts";
import type { Decoder } from "./decoder.ts";
import { formatOf, roundingOf } from "./float-lanes.ts";

/** `addend` plus the products of two equally long runs of elements. */
type Dot = (left: Float64Array, right: Float64Array, addend: number) => number;

/** The bits that tensor cores keep of each term, below the largest term's exponent. */
const ALIGNED_BITS = 25;

/** In a tensor core, terms are cut to a common exponent, summed exactly, and rounded once. */
function alignedDot(factor: Format, sum: Format): Dot {
  const scale = (format: Format, value: number): number => Math.max(exponentOf(value), format.minExponent);
  return (left, right, addend) => {
    let plain = addend;
    let top = addend === 0 ? -1000 : scale(sum, addend);
    for (let k = 0; k < left.length; k++) {
      plain += left[k] * right[k];
      if (left[k] * right[k] !== 0) top = Math.max(top, scale(factor, left[k]) + scale(factor, right[k]));
    }
    if (!Number.isFinite(plain)) return plain;
    const perUnit = powerOfTwo(ALIGNED_BITS - Math.max(top, -133));
    let units = Math.trunc(addend * perUnit);
    for (let k = 0; k < left.length; k++) units += Math.trunc(left[k] * right[k] * perUnit);
    const total = units / perUnit;
    if (sum === F16) return roundTo(F16, total, "rn") + 0;
    return Math.abs(total) >= 2 ** 128 ? total * Infinity : roundTo(F32, total, "rz") + 0;
  };
}

/** The forms that the tensor cores lack are made of other instructions, and round as those do. */
function floatDot(x: Decoder, factor: string, sum: Format): Dot {
  if (x.has("m8n8k4")) {
    return (left, right, addend) => {
      const products = left.reduce((total, a, k) => fusedMultiplyAdd(F32, a, right[k], total, "rn"), 0);
      return roundTo(sum, add(F32, products, addend, "rn"), "rn");
    };
  }
  const dot = alignedDot(factor[0] === "e" ? F16 : formatOf(factor), sum);
  const inHalves =
    (inFirst: (k: number) => boolean): Dot =>
    (left, right, addend) =>
      [true, false].reduce(
        (total, isFirst) =>
          dot(
            left.map((a, k) => (inFirst(k) === isFirst ? a : 0)),
            right.map((b, k) => (inFirst(k) === isFirst ? b : 0)),
            total,
          ),
        addend,
      );
  if (x.has("m16n16k8")) return inHalves((k) => k < 4);
  if (factor[0] !== "e") return dot;
  const products = inHalves((k) => k % 4 < 2);
  return (left, right, addend) => add(sum, products(left, right, 0), addend, "rn");
}

export function dotOf(x: Decoder, factor: string, sum: string): Dot {
  if (factor === "f64") {
    const rounding = roundingOf(x);
    return (left, right, addend) =>
      left.reduce((total, a, k) => fusedMultiplyAdd(F64, a, right[k], total, rounding), addend);
  }
  if (sum !== "s32") return floatDot(x, factor, formatOf(sum));
  const [differs, saturates] = [x.has("xor"), x.has("satfinite")];
  return (left, right, addend) => {
    const total = left.reduce((partial, a, k) => partial + (differs ? a ^ right[k] : a * right[k]), addend);
    return saturates ? clamp(total, -0x8000_0000, 0x7fff_ffff) : total | 0;
  };
}
