/** Floating-point instructions of every format: their lanes and modifiers, around the arithmetic itself. */
import type { Instruction } from "../../../ptx/ast.ts";
import { hasFastDoubles, trusts } from "../../idioms/emitter.ts";
import { floatExtreme, flush, isNan, magnitudeOf, saturate, withSignOf } from "../../idioms/float-bits.ts";
import { narrowHalves, widenHalf } from "../../idioms/halves.ts";
import { joinHalves } from "../../idioms/integers.ts";
import { type DoubleOperation, F16, F32, F64, type Format, Rounding } from "../../ir/formats.ts";
import type { Value } from "../../ir/ir.ts";
import type { Lower, Lowering } from "../lowering.ts";
import { arithmeticOf, formatOf, lanesOf, roundingOf } from "./formats.ts";
import { chosen, computes, has, sources, writeResult } from "./operands.ts";
import { singleArithmetic } from "./singles.ts";

export const noteDouble = (context: Lowering): void =>
  context.note(
    "software-double",
    `WebGPU has no f64, so it is computed ${hasFastDoubles(context) ? "with pairs of floats" : "in integer arithmetic"}`,
  );

function doubleArithmetic(context: Lowering, instruction: Instruction, operands: Value[]): Value {
  const { b } = context;
  const operation = arithmeticOf(instruction) as DoubleOperation["operation"];
  noteDouble(context);
  if (!has(instruction, "ftz"))
    return b.emit("double", "u64", operands, { operation, rounding: roundingOf(instruction) });
  return b.pack(0, b.call(operation === "rcp" ? "f64_rcp_estimate" : "f64_rsqrt_estimate", b.hi(operands[0])));
}

/** The operands of each lane, as bit patterns. */
function operandsByLane(context: Lowering, instruction: Instruction, flushes: boolean): Value[][] {
  const { b } = context;
  const [type] = instruction.types;
  const columns = sources(context, instruction).map((value) => lanesOf(b, type, value));
  return columns[0].map((_, at) => columns.map((lanes) => (flushes ? flush(b, formatOf(type), lanes[at]) : lanes[at])));
}

function writeLanes(context: Lowering, instruction: Instruction, [low, high]: Value[]): void {
  writeResult(context, instruction, high ? joinHalves(context.b, low, high) : low);
}

function lowerHalfArithmetic(context: Lowering, instruction: Instruction, format: Format): void {
  const result = context.b.emit("half", "u32", sources(context, instruction), {
    operation: arithmeticOf(instruction),
    format,
    packed: instruction.types[0].endsWith("x2"),
    flushes: has(instruction, "ftz"),
    clamp: chosen(instruction, { sat: "saturate", relu: "rectify" } as const),
  });
  writeResult(context, instruction, result);
}

/** Every instruction that rounds or approximates. */
export const lowerArithmetic: Lower = (context, instruction) => {
  const f = formatOf(instruction.types[0]);
  if (f !== F32 && f !== F64) return lowerHalfArithmetic(context, instruction, f);
  const [operands] = operandsByLane(context, instruction, false);
  const result = (f === F32 ? singleArithmetic : doubleArithmetic)(context, instruction, operands);
  writeResult(context, instruction, has(instruction, "sat") ? saturate(context.b, f, result) : result);
};

/** Lowers an instruction that needs no rounding. `native` tells whether it may use the device's `f32` operations. */
const exactly =
  (compute: (context: Lowering, instruction: Instruction, f: Format, lane: Value[], native: boolean) => Value): Lower =>
  (context, instruction) => {
    const f = formatOf(instruction.types[0]);
    const native = f === F32 && !context.options.exact;
    const lanes = operandsByLane(context, instruction, has(instruction, "ftz") && !native);
    const results = lanes.map((lane) => compute(context, instruction, f, lane, native));
    writeLanes(context, instruction, results);
  };

/** `abs` and `neg`. */
export const lowerSign = exactly(({ b }, { opcode }, f, [x], native) => {
  if (native) return b.asBits(b.float(opcode === "abs" ? "fabs" : "fneg", b.asFloat(x)));
  return opcode === "abs" ? magnitudeOf(b, f, x) : b.xor(x, f.sign);
});

export const lowerFloatExtreme = (which: "min" | "max"): Lower =>
  exactly((context, instruction, f, [x, y], native) => {
    const { b } = context;
    const propagate = has(instruction, "NaN");
    if (has(instruction, "xorsign")) {
      const size = floatExtreme(b, f, which, [magnitudeOf(b, f, x), magnitudeOf(b, f, y)], propagate);
      return b.select(isNan(b, f, size), size, withSignOf(b, f, size, b.xor(x, y)));
    }
    const widens = f === F16 && trusts(context, "halfConversions") && !context.options.exact;
    if (!(native || widens) || propagate || !trusts(context, "nanMinMax"))
      return floatExtreme(b, f, which, [x, y], propagate);
    const singles = [x, y].map((bits) => b.asFloat(widens ? widenHalf(b, f, bits) : bits));
    const result = b.asBits(b.call(which === "min" ? "f32_min" : "f32_max", ...singles));
    return widens ? narrowHalves(b, f, [result], Rounding.nearest) : result;
  });

export const lowerCopysign = computes((b, [signed, x], { types }) =>
  withSignOf(b, formatOf(types[0]), b.asBits(x), b.asBits(signed)),
);
