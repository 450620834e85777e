import type { Compilation } from "../../compilation.ts";
import { type Emitter, trusts } from "../../idioms/emitter.ts";
import { flush, rectify, saturate } from "../../idioms/float-bits.ts";
import { joinHalves, partOf } from "../../idioms/integers.ts";
import { approximate, softArithmetic } from "../../idioms/singles.ts";
import { definePass } from "../../ir/contract.ts";
import { type Approximation, BF16, F16, type Format, type HalfOperation, Rounding } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { expand } from "../../ir/rewrite.ts";

function widen(emitter: Emitter, f: Format, half: Value): Value {
  const { b } = emitter;
  if (f === BF16) return b.shl(half, 16);
  return b.asBits(b.call(trusts(emitter, "halfConversions") ? "f16_unpack" : "f16_to_f32", half));
}

function narrow(emitter: Emitter, f: Format, singles: Value[], rounding: number): Value {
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

/**
 * The `f32` bits of a result that rounds to the right half. Sums and products do so after any rounding, since `f32` has
 * more than twice the digits; `fma` does after rounding to odd.
 */
function inSingles(emitter: Emitter, { operation, format }: HalfOperation, halves: Value[]): Value {
  const { b } = emitter;
  const singles = halves.map((half) => widen(emitter, format, half));
  if (emitter.options.exact) return softArithmetic(emitter, operation, singles, Rounding.odd);
  const [x, y, z] = singles.map((bits) => b.asFloat(bits));
  if (operation === "fma") return b.call("half_fma", x, y, z);
  if (operation === "add" || operation === "sub" || operation === "mul")
    return b.asBits(b.binary(`f${operation}`, x, y));
  return b.asBits(approximate(emitter, operation as Approximation, x));
}

function arithmetic(emitter: Emitter, { args, data }: ValueOf<"half">): Value {
  const { b } = emitter;
  const { format, packed, flushes, clamp } = data;
  const lanes = packed ? [0, 1].map((at) => args.map((word) => partOf(b, word, at, 16))) : [args];
  const results = lanes.map((lane) =>
    inSingles(emitter, data, flushes ? lane.map((half) => flush(b, format, half)) : lane),
  );
  const rounding = flushes ? Rounding.flushing : Rounding.nearest;
  if (!clamp) return narrow(emitter, format, results, rounding);
  const limit = clamp === "saturate" ? saturate : rectify;
  const [low, high] = results.map((single) => limit(b, format, narrow(emitter, format, [single], rounding)));
  return high ? joinHalves(b, low, high) : low;
}

/** Computes `f16` and `bf16` by way of `f32`, which holds all their values and products. */
export const expandHalves = definePass(
  { name: "expand-halves", needs: ["ssa", "expandedMatrices"], leaves: ["expandedHalves"] },
  (graph: Graph, { target, options }: Compilation): void =>
    expand<"half" | "widenHalf" | "narrowHalves">(graph, {
      half: (b, value) => arithmetic({ b, target, options }, value),
      widenHalf: (b, { args, data }) => widen({ b, target, options }, data, args[0]),
      narrowHalves: (b, { args, data }) => narrow({ b, target, options }, data.format, args, data.rounding),
    }),
);
