/** Floating-point instructions of every format: their lanes and modifiers, around the arithmetic itself. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { Value } from "../../ir/ir.ts";
import type { Lower, Lowering } from "../lowering.ts";
import {
  F32,
  F64,
  type Format,
  floatExtreme,
  flush,
  formatOf,
  isNan,
  lanesOf,
  magnitudeOf,
  Rounding,
  rectify,
  roundingOf,
  saturate,
  withSignOf,
} from "./formats.ts";
import { halfArithmetic, narrowHalves } from "./halves.ts";
import { chosen, computes, has, joinHalves, sources, writeResult } from "./operands.ts";
import { singleArithmetic, trusts } from "./singles.ts";

export const noteDouble = (context: Lowering): void =>
  context.note("software-double", "WebGPU has no f64, so it is computed in integer arithmetic");

function doubleArithmetic(context: Lowering, instruction: Instruction, operands: Value[]): Value {
  const { b } = context;
  const { opcode } = instruction;
  const call = (name: string, ...args: Value[]): Value =>
    b.call(`f64_${name}`, "u64", ...args, roundingOf(instruction));
  noteDouble(context);
  if (has(instruction, "ftz")) return b.pack(0, b.call(`f64_${opcode}_estimate`, "u32", b.hi(operands[0])));
  if (opcode === "rcp") return call("div", b.u64(F64.one), operands[0]);
  if (opcode === "rsqrt") return call("div", b.u64(F64.one), call("sqrt", operands[0]));
  return call(opcode === "mad" ? "fma" : opcode, ...operands);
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

function lowerHalfArithmetic(context: Lowering, instruction: Instruction, f: Format): void {
  const { b } = context;
  const results = operandsByLane(context, instruction, has(instruction, "ftz")).map((operands) =>
    halfArithmetic(context, f, instruction, operands),
  );
  const rounding = has(instruction, "ftz") ? Rounding.flushing : Rounding.nearest;
  const limit = chosen(instruction, { sat: saturate, relu: rectify });
  const limited = limit && results.map((single) => limit(b, f, narrowHalves(context, f, [single], rounding)));
  writeLanes(context, instruction, limited ?? [narrowHalves(context, f, results, rounding)]);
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
    if (!native || propagate || !trusts(context, "nanMinMax")) return floatExtreme(b, f, which, [x, y], propagate);
    return b.asBits(b.call(which, "f32", b.asFloat(x), b.asFloat(y)));
  });

export const lowerCopysign = computes((b, [signed, x], { types }) =>
  withSignOf(b, formatOf(types[0]), b.asBits(x), b.asBits(signed)),
);
