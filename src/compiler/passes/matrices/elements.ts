/** The arithmetic on the registers of matrix fragments. */
import { type Emitter, trusts } from "../../idioms/emitter.ts";
import { packedDotProduct, partOf } from "../../idioms/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import { elementBits, type FactorType, range } from "../../ir/fragments.ts";
import type { Value } from "../../ir/ir.ts";
import type { Product } from "./runs.ts";

export const canMultiply = ({ target }: Emitter, { form: { a } }: Product): boolean =>
  a === "s8" || a === "u8" ? target.packedDotProducts : elementBits[a] >= 8;

/** The bits of a register's elements as `f32`. Bytes stay packed, for the dot product. */
export function unpack(emitter: Emitter, type: FactorType, word: Value): Value[] {
  const { b } = emitter;
  if (type === "bf16") return [b.shl(word, 16), b.and(word, 0xffff0000)];
  if (type === "tf32") return [b.and(word, 0xffffe000)];
  if (type === "e4m3" || type === "e5m2") {
    const elements = b.call(type === "e4m3" ? "matrix_e4m3_bits" : "matrix_e5m2_bits", word);
    return range(4).map((at) => b.extract(elements, at));
  }
  if (type !== "f16") return [word];
  const halves = trusts(emitter, "halfConversions")
    ? [b.call("f16_unpack", word), b.call("f16_unpack_high", word)]
    : range(2).map((at) => b.call("f16_to_f32", partOf(b, word, at, 16)));
  return halves.map((half) => b.asBits(half));
}

/** A shuffle costs about as much as four instructions, so elements travel packed unless they are slow to unpack. */
export const travelsPacked = (emitter: Emitter, type: FactorType): boolean =>
  type === "f16" ? trusts(emitter, "halfConversions") : type === "bf16";

/** Adds the products of two unpacked registers to a sum. They are exact in `f32`, so `fma` need not be fused. */
export function accumulate(b: Builder, { form, lines, columns }: Product, x: Value[], y: Value[], sum: Value): Value {
  if (form.d === "s32")
    return b.add(packedDotProduct(b, [x[0], y[0]], [lines.type === "s8", columns.type === "s8"]), sum);
  return b.asBits(
    x.reduce((total, bits, at) => b.float("fma", b.asFloat(bits), b.asFloat(y[at]), total), b.asFloat(sum)),
  );
}
