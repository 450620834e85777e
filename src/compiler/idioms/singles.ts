/** The forms of `f32` arithmetic that halves are computed with too. */
import type { Builder } from "../ir/builder.ts";
import { type Approximation, type Arithmetic, F32 } from "../ir/formats.ts";
import type { Value } from "../ir/ir.ts";
import { type Emitter, trusts } from "./emitter.ts";
import { magnitudeOf } from "./float-bits.ts";

/** The same `f32`, but the shader compiler cannot know it. Hiding a constant costs nothing in a loop. */
export const hide = (b: Builder, value: Value): Value =>
  b.asFloat(b.xor(b.asBits(value), b.graph.word({ kind: "zero" })));

/** What `hide` was given, perhaps as its bits, or else the value itself. */
export function revealed(b: Builder, value: Value): Value {
  const [bits, zero] = [value.op === "asFloat" ? value.args[0] : value, b.graph.word({ kind: "zero" })];
  if (bits === zero) return b.f32(0);
  return bits.op === "xor" && bits.args.includes(zero) ? bits.args[1 - bits.args.indexOf(zero)] : value;
}

const approximations = {
  rsqrt: { device: "inverseSqrt", own: "inverseSqrt" },
  sin: { device: "sin", own: "f32_sin" },
  cos: { device: "cos", own: "f32_cos" },
  lg2: { device: "log2", own: "f32_log2" },
  ex2: { device: "exp2", own: "f32_exp2" },
  tanh: { device: "f32_tanh", own: "f32_tanh" },
} as const;

/** Denormals may count as zero. */
export const approximate = (emitter: Emitter, operation: Approximation, x: Value): Value =>
  emitter.b.call(approximations[operation][trusts(emitter, "accurateFunctions") ? "device" : "own"], x);

/** Takes and gives bit patterns. */
export function softArithmetic(emitter: Emitter, operation: Arithmetic, [x, y, z]: Value[], rounding: number): Value {
  const { b } = emitter;
  const native = (approximation: Approximation, bits: Value): Value =>
    b.asBits(approximate(emitter, approximation, b.asFloat(bits)));
  const denormal = (): Value => b.ult(magnitudeOf(b, F32, x), F32.leastNormal);
  switch (operation) {
    case "add":
      return b.call("soft_add", x, y, rounding);
    case "sub":
      return b.call("soft_add", x, b.xor(y, F32.sign), rounding);
    case "mul":
      return b.call("soft_mul", x, y, rounding);
    case "div":
      return b.call("soft_div", x, y, rounding);
    case "fma":
      return b.call("soft_fma", x, y, z, rounding);
    case "rcp":
      return b.call("soft_div", F32.one, x, rounding);
    case "sqrt":
      return b.call("soft_sqrt", x, rounding);
    // The approximations stay native, with denormal operands scaled by 2^24 and denormal results made by squaring.
    case "rsqrt":
    case "lg2": {
      const result = b.asFloat(native(operation, b.select(denormal(), b.call("soft_mul", x, 0x4b800000, rounding), x)));
      const unscaled = operation === "lg2" ? b.binary("fsub", result, 24) : b.binary("fmul", result, 4096);
      return b.asBits(b.select(denormal(), unscaled, result));
    }
    case "ex2": {
      const root = native(operation, b.asBits(b.binary("fmul", b.asFloat(x), 0.5)));
      return b.select(b.ult(0xc2fc0000, x), b.call("soft_mul", root, root, rounding), native(operation, x));
    }
    case "tanh":
      return b.select(denormal(), x, native(operation, x));
    default:
      return native(operation, x);
  }
}
