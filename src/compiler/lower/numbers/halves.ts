/** `f16` and `bf16` by way of `f32`, which holds all their values and products. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { Value } from "../../ir/ir.ts";
import type { Lowering } from "../lowering.ts";
import { BF16, F16, type Format, Rounding } from "./formats.ts";
import { joinHalves } from "./operands.ts";
import { nativeFunction, softArithmetic, trusts } from "./singles.ts";

/** The `f32` bits of a half. */
export function widenHalf(context: Lowering, f: Format, half: Value): Value {
  const { b } = context;
  if (f === BF16) return b.shl(half, 16);
  return b.asBits(b.call(trusts(context, "halfConversions") ? "f16_unpack" : "f16_to_f32", "f32", half));
}

/** Rounds the `f32` bits of one or two numbers to halves in one word, the first one low. */
export function narrowHalves(context: Lowering, f: Format, singles: Value[], rounding: number): Value {
  const { b } = context;
  const nearest = rounding === Rounding.nearest;
  if (f === F16 && nearest && trusts(context, "halfConversions")) {
    const [low, high = b.f32(0)] = singles.map((bits) => b.asFloat(bits));
    return b.call("f16_pack", "u32", low, high);
  }
  const [low, high] = singles.map((bits) => {
    if (f === BF16 && rounding < Rounding.flushing) return b.call("f32_shorten", "u32", bits, rounding, 16);
    if (nearest) return b.call("f32_to_f16", "u32", b.asFloat(bits));
    return b.call("f32_narrow", "u32", bits, rounding, f.exponentBits, f.fractionBits);
  });
  return high ? joinHalves(b, low, high) : low;
}

/**
 * The `f32` bits of a result that rounds to the right half. Sums and products do so after any rounding, since `f32` has
 * more than twice the digits; `fma` does after rounding to odd.
 */
export function halfArithmetic(context: Lowering, f: Format, { opcode }: Instruction, halves: Value[]): Value {
  const { b } = context;
  const singles = halves.map((half) => widenHalf(context, f, half));
  if (context.options.exact) return softArithmetic(context, opcode, singles, Rounding.odd);
  const [x, y, z] = singles.map((bits) => b.asFloat(bits));
  if (opcode === "fma") return b.call("half_fma", "u32", x, y, z);
  if (opcode === "add" || opcode === "sub" || opcode === "mul") return b.asBits(b.binary(`f${opcode}`, x, y));
  return b.asBits(nativeFunction(context, opcode, x));
}
