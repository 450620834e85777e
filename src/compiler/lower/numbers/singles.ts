/** `f32` arithmetic: native where that gives what the instruction asks for, otherwise in integers. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ir.ts";
import type { FloatTraits } from "../../target.ts";
import type { Lowering } from "../lowering.ts";
import { F32, flush, magnitudeOf, Rounding, roundingOf } from "./formats.ts";
import { has } from "./operands.ts";

/** Marks a product that must be rounded before it is added to. `keepRounding` removes the mark. */
export const ROUNDED = "f32_rounded";

/** Takes three bit patterns and a rounding. `shapeFmas` has a quicker form for some calls. */
export const SOFT_FMA = "soft_fma";

export const trusts = (context: Lowering, trait: keyof FloatTraits): boolean =>
  context.target.floats[trait] && !context.options.generalForms;

/** The same `f32`, but the shader compiler cannot know it. Hiding a constant costs nothing in a loop. */
export const hide = (b: Builder, value: Value): Value =>
  b.asFloat(b.xor(b.asBits(value), b.graph.word({ kind: "zero" })));

/** What `hide` was given, perhaps as its bits, or else the value itself. */
export function revealed(b: Builder, value: Value): Value {
  const [bits, zero] = [value.op === "asFloat" ? value.args[0] : value, b.graph.word({ kind: "zero" })];
  if (bits === zero) return b.f32(0);
  return bits.op === "xor" && bits.args.includes(zero) ? bits.args[1 - bits.args.indexOf(zero)] : value;
}

const rounded = (b: Builder, x: Value): Value => (x.op === "fmul" ? b.call(ROUNDED, "f32", x) : x);

/** An approximation, in which denormals may count as zero. */
export function nativeFunction(context: Lowering, opcode: string, x: Value): Value {
  const { b } = context;
  if (opcode === "rsqrt") return b.call("inverseSqrt", "f32", x);
  const name = opcode === "ex2" ? "exp2" : opcode === "lg2" ? "log2" : opcode;
  return b.call(name !== "tanh" && trusts(context, "accurateFunctions") ? name : `f32_${name}`, "f32", x);
}

function nativeArithmetic(context: Lowering, instruction: Instruction, [x, y, z]: Value[]): Value {
  const { b } = context;
  const { opcode } = instruction;
  const nearest = has(instruction, "rn");
  // A Newton step makes quotients and roots that have an exact answer come out exact.
  const refines = nearest && context.target.fusedMultiplyAdd;
  switch (opcode) {
    case "add":
    case "sub":
      return nearest ? b.binary(`f${opcode}`, rounded(b, x), rounded(b, y)) : b.binary(`f${opcode}`, x, y);
    case "mul":
      return nearest ? rounded(b, b.binary("fmul", x, y)) : b.binary("fmul", x, y);
    case "mad":
    case "fma":
      return b.float("fma", x, y, z);
    case "div":
      if (has(instruction, "approx")) return b.binary("fdiv", x, y);
      return b.call(refines ? "f32_div_refined" : "f32_div", "f32", x, y);
    case "rcp":
      return refines ? b.call("f32_rcp_refined", "f32", x) : b.binary("fdiv", 1, x);
    case "sqrt":
      return b.call(refines ? "f32_sqrt_refined" : "sqrt", "f32", x);
    default:
      return nativeFunction(context, opcode, x);
  }
}

/** Takes and gives bit patterns. */
export function softArithmetic(context: Lowering, opcode: string, [x, y, z]: Value[], rounding: number): Value {
  const { b } = context;
  const call = (name: string, ...operands: Value[]): Value => b.call(name, "u32", ...operands, rounding);
  const approximate = (bits: Value): Value => b.asBits(nativeFunction(context, opcode, b.asFloat(bits)));
  const denormal = (): Value => b.ult(magnitudeOf(b, F32, x), F32.leastNormal);
  const scaledUp = (): Value => call("soft_mul", x, b.u32(0x4b800000));
  switch (opcode) {
    case "add":
      return call("soft_add", x, y);
    case "sub":
      return call("soft_add", x, b.xor(y, F32.sign));
    case "mul":
    case "div":
      return call(`soft_${opcode}`, x, y);
    case "mad":
    case "fma":
      return call(SOFT_FMA, x, y, z);
    case "rcp":
      return call("soft_div", b.u32(F32.one), x);
    case "sqrt":
      return call("soft_sqrt", x);
    // The approximations stay native, with denormal operands scaled by 2^24 and denormal results made by squaring.
    case "rsqrt":
    case "lg2": {
      const result = b.asFloat(approximate(b.select(denormal(), scaledUp(), x)));
      const unscaled = opcode === "lg2" ? b.binary("fsub", result, 24) : b.binary("fmul", result, 4096);
      return b.asBits(b.select(denormal(), unscaled, result));
    }
    case "ex2": {
      const root = approximate(b.asBits(b.binary("fmul", b.asFloat(x), 0.5)));
      return b.select(b.ult(0xc2fc0000, x), call("soft_mul", root, root), approximate(x));
    }
    case "tanh":
      return b.select(denormal(), x, approximate(x));
    default:
      return approximate(x);
  }
}

/** Takes and gives bit patterns. Only the `exact` option says what becomes of denormals. */
export function singleArithmetic(context: Lowering, instruction: Instruction, operands: Value[]): Value {
  const { b } = context;
  const rounding = roundingOf(instruction);
  if (!context.options.exact && rounding === Rounding.nearest) {
    const floats = operands.map((bits) => b.asFloat(bits));
    return b.asBits(nativeArithmetic(context, instruction, floats));
  }
  if (context.options.exact) context.note("software-float", "the exact option computes f32 in integer arithmetic");
  else if (!isExponentialStep(instruction)) context.note("software-float", "WebGPU has no directed rounding");
  const { opcode } = instruction;
  if (!has(instruction, "ftz")) return softArithmetic(context, opcode, operands, rounding);
  const flushed = operands.map((bits) => (context.options.exact ? flush(b, F32, bits) : bits));
  return softArithmetic(context, opcode, flushed, rounding + Rounding.flushing);
}

/** The maths library's `expf` has one, which costs little and which the kernel's author cannot avoid. */
const isExponentialStep = (instruction: Instruction): boolean => instruction.opcode === "fma" && has(instruction, "rm");
