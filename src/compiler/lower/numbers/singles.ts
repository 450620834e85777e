/** `f32` arithmetic: native where that gives what the instruction asks for, otherwise in integers. */
import type { Instruction } from "../../../ptx/ast.ts";
import { flush } from "../../idioms/float-bits.ts";
import { approximate, softArithmetic } from "../../idioms/singles.ts";
import type { Builder } from "../../ir/builder.ts";
import { F32, Rounding } from "../../ir/formats.ts";
import type { Value } from "../../ir/ir.ts";
import type { Lowering } from "../lowering.ts";
import { arithmeticOf, roundingOf } from "./formats.ts";
import { has } from "./operands.ts";

const rounded = (b: Builder, x: Value): Value => (x.op === "fmul" ? b.float("rounded", x) : x);

function nativeArithmetic(context: Lowering, instruction: Instruction, [x, y, z]: Value[]): Value {
  const { b } = context;
  const operation = arithmeticOf(instruction);
  const nearest = has(instruction, "rn");
  // A Newton step makes quotients and roots that have an exact answer come out exact.
  const refines = nearest && context.target.fusedMultiplyAdd;
  switch (operation) {
    case "add":
    case "sub":
      return nearest ? b.binary(`f${operation}`, rounded(b, x), rounded(b, y)) : b.binary(`f${operation}`, x, y);
    case "mul":
      return nearest ? rounded(b, b.binary("fmul", x, y)) : b.binary("fmul", x, y);
    case "fma":
      return b.float("fma", x, y, z);
    case "div":
      if (has(instruction, "approx")) return b.binary("fdiv", x, y);
      return b.call(refines ? "f32_div_refined" : "f32_div", x, y);
    case "rcp":
      return refines ? b.call("f32_rcp_refined", x) : b.binary("fdiv", 1, x);
    case "sqrt":
      return b.call(refines ? "f32_sqrt_refined" : "sqrt", x);
    default:
      return approximate(context, operation, x);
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
  const operation = arithmeticOf(instruction);
  if (!has(instruction, "ftz")) return softArithmetic(context, operation, operands, rounding);
  const flushed = operands.map((bits) => (context.options.exact ? flush(b, F32, bits) : bits));
  return softArithmetic(context, operation, flushed, rounding + Rounding.flushing);
}

/** The maths library's `expf` has one, which costs little and which the kernel's author cannot avoid. */
const isExponentialStep = (instruction: Instruction): boolean => instruction.opcode === "fma" && has(instruction, "rm");
