import type { Builder, Input } from "../ir/builder.ts";
import type { Value } from "../ir/ir.ts";

export const less = (b: Builder, x: Input, y: Input, signed: boolean): Value => (signed ? b.slt(x, y) : b.ult(x, y));

export function extreme(b: Builder, which: "min" | "max", x: Value, y: Input, signed: boolean): Value {
  if (x.type === "u32") return b.binary(`${signed ? "s" : "u"}${which}`, x, y);
  return b.select(which === "min" ? less(b, x, y, signed) : less(b, y, x, signed), x, y);
}

/** Part `index` of a word cut into parts of `bits`, extended to a word. */
export function partOf(b: Builder, word: Value, index: number, bits: number, signed = false): Value {
  const above = 32 - bits * (index + 1);
  if (signed) return b.sar(b.shl(word, above), 32 - bits);
  return b.extend(b.shr(word, bits * index), above === 0 ? 32 : bits, false);
}

/** Joins two halves, of which the low one has nothing above its 16 bits. */
export const joinHalves = (b: Builder, low: Value, high: Value): Value => b.or(low, b.shl(high, 16));

/** The sum of the products of two words' bytes, on a target that has `packedDotProducts`. */
export function packedDotProduct(b: Builder, factors: Value[], signs: boolean[]): Value {
  if (signs[0] === signs[1]) return b.call(signs[0] ? "bits_dot_signed" : "dot4U8Packed", ...factors);
  return b.call("bits_dot_mixed", factors[signs.indexOf(true)], factors[signs.indexOf(false)]);
}
