/** `f16` and `bf16` by way of `f32`, which holds all their values and products. */
import { type Emitter, trusts } from "../../idioms/emitter.ts";
import { flush, rectify, saturate } from "../../idioms/float-bits.ts";
import { joinHalves, partOf } from "../../idioms/integers.ts";
import { approximate, softArithmetic } from "../../idioms/singles.ts";
import { type Builder, floatBits } from "../../ir/builder.ts";
import { type Approximation, BF16, F16, F32, type Format, type HalfOperation, Rounding } from "../../ir/formats.ts";
import { numberOf, type Value, type ValueOf } from "../../ir/ir.ts";

export interface HalfEmitter extends Emitter {
  /** An `fma` branches round the work of rounding to odd, unless its sum is a tie. */
  readonly testsForTies: boolean;
}

/** The `f32` bits of a word's low half. */
export function widen(emitter: Emitter, f: Format, half: Value): Value {
  const { b } = emitter;
  const [source, amount] = half.args;
  const isHigh = half.op === "shr" && numberOf(amount) === 16;
  const word = half.op === "and" && numberOf(amount) === 0xffff ? source : half;
  if (f === BF16) return b.shl(word, 16);
  if (!trusts(emitter, "halfConversions")) return b.asBits(b.call("f16_to_f32", word));
  return b.asBits(isHigh ? b.call("f16_unpack_high", source) : b.call("f16_unpack", word));
}

export function narrow(emitter: Emitter, f: Format, singles: Value[], rounding: number): Value {
  const { b } = emitter;
  const nearest = rounding === Rounding.nearest;
  if (f === F16 && nearest && trusts(emitter, "halfConversions")) {
    const [low, high = b.f32(0)] = singles.map((bits) => b.asFloat(bits));
    return b.call("f16_pack", low, high);
  }
  const [low, high] = singles.map((bits) => {
    if (f === BF16 && rounding < Rounding.flushing) return b.call("f32_shorten", bits, rounding, 16);
    if (nearest) return b.call("f32_to_f16", b.asFloat(bits));
    return b.call("f32_narrow", bits, rounding, f.exponentBits, f.fractionBits);
  });
  return high ? joinHalves(b, low, high) : low;
}

/** Whether a half is zero or a power of two, as the result of `set` is. Its products are no longer than halves. */
function scalesExactly(f: Format, half: Value): boolean {
  const bits = numberOf(half);
  if (bits !== undefined) return bits % 2 ** f.fractionBits === 0;
  return (
    half.op === "select" && half.args.slice(1).every((choice) => choice.op === "const" && scalesExactly(f, choice))
  );
}

const isSum = (f: Format, lanes: Value[][]): boolean =>
  lanes.every(([x, y]) => scalesExactly(f, x) || scalesExactly(f, y));

/** The `f32` bits of one or two fused multiply-adds, which round to the right halves. */
function multiplyAdd(emitter: HalfEmitter, { format }: HalfOperation, lanes: Value[][]): Value[] {
  const { b } = emitter;
  const singles = lanes.map((lane) => lane.map((half) => b.asFloat(widen(emitter, format, half))));
  if (isSum(format, lanes)) return singles.map((operands) => b.asBits(b.float("fma", ...operands)));
  if (!emitter.testsForTies) return singles.map((operands) => b.call("half_fma", ...operands));
  const tie = 2 ** (F32.fractionBits - format.fractionBits - 1);
  // The denormals of `bf16` may flush.
  const denormals = format === F16 ? floatBits(2 ** -14) : 0;
  if (lanes.length === 1) return [b.call("half_fma_single", ...singles[0], tie, denormals)];
  const pair = b.call("half_fma_pair", ...singles.flat(), tie, denormals);
  return [b.lo(pair), b.hi(pair)];
}

/**
 * The `f32` bits of results that round to the right halves. Sums and products do so after any rounding, since `f32` has
 * more than twice the digits; `fma` does after rounding to odd.
 */
function inSingles(emitter: HalfEmitter, data: HalfOperation, lanes: Value[][]): Value[] {
  const { b, options } = emitter;
  const { operation, format } = data;
  if (operation === "fma" && !options.exact) return multiplyAdd(emitter, data, lanes);
  return lanes.map((halves) => {
    const singles = halves.map((half) => widen(emitter, format, half));
    if (options.exact) return softArithmetic(emitter, operation, singles, Rounding.odd);
    const [x, y] = singles.map((bits) => b.asFloat(bits));
    if (operation === "add" || operation === "sub" || operation === "mul")
      return b.asBits(b.binary(`f${operation}`, x, y));
    return b.asBits(approximate(emitter, operation as Approximation, x));
  });
}

export function clamped(b: Builder, { format, clamp }: HalfOperation, halves: Value[]): Value {
  const [low, high] = halves.map((half) => (clamp === "saturate" ? saturate : rectify)(b, format, half));
  return high ? joinHalves(b, low, high) : low;
}

export function byWayOfSingles(emitter: HalfEmitter, { args, data }: ValueOf<"half">): Value {
  const { b } = emitter;
  const { format, packed, flushes, clamp } = data;
  const lanes = packed ? [0, 1].map((at) => args.map((word) => partOf(b, word, at, 16))) : [args];
  const results = inSingles(
    emitter,
    data,
    flushes ? lanes.map((lane) => lane.map((half) => flush(b, format, half))) : lanes,
  );
  const rounding = flushes ? Rounding.flushing : Rounding.nearest;
  if (!clamp) return narrow(emitter, format, results, rounding);
  return clamped(
    b,
    data,
    results.map((single) => narrow(emitter, format, [single], rounding)),
  );
}
