/** Instructions on numbers. */
import { allows } from "../analysis/contraction.ts";
import { isWindow } from "../analysis/spaces.ts";
import type { CastOpcode, Comparison, FloatOpcode, Operation } from "../ir.ts";
import { invalid } from "../refusal.ts";
import { type FloatFormat, floatTypes, formatOf, laneType, leavesOf, type Type } from "../types.ts";
import { regroup, resize, single } from "./bits.ts";
import { callLibrary } from "./calls.ts";
import type { Part } from "./code.ts";
import type { FunctionLowering, Lowered } from "./function-lowering.ts";
import { compare } from "./integers.ts";

/** Calls the `float` or `double` form of one of CUDA's maths functions. */
export function callMaths(t: FunctionLowering, name: string, format: FloatFormat, parts: Part[]): Part {
  return t.floats.inSingle(format, parts, (wide, widened) => {
    const type = floatTypes[wide];
    const args = widened.map((part) => ({ type, part }));
    return callLibrary(t, `__nv_${name}${wide === "f32" ? "f" : ""}`, type, args);
  });
}

export function lowerFloatArithmetic(t: FunctionLowering, operation: Operation, opcode: FloatOpcode): Part[] {
  const { floats } = t;
  const format = formatOf(operation.type);
  const fusion = t.fusions.get(operation);
  if (fusion) {
    const { product, side, isNegated } = fusion;
    const negatedIf = (condition: boolean, part: Part): Part => (condition ? floats.negate(format, part) : part);
    return t.eachLane([...product.operands, operation.operands[1 - side]], (x, y, addend) => {
      const factor = negatedIf(isNegated !== (opcode === "fsub" && side === 1), x.parts[0]);
      const term = negatedIf(opcode === "fsub" && side === 0, addend.parts[0]);
      return floats.apply("fma.rn", format, factor, y.parts[0], term);
    });
  }
  return t.eachLane(operation.operands, (...lanes) => {
    const parts = lanes.map(({ parts }) => parts[0]);
    if (opcode === "frem") return callMaths(t, "fmod", format, parts);
    // A rounding that is written out forbids a later compiler to fuse the operation.
    const head = `${opcode.slice(1)}${allows(operation, "contract") ? "" : ".rn"}`;
    if (opcode !== "fdiv" && format === "f16") return floats.apply(head, format, ...parts);
    return floats.inSingle(format, parts, (wide, [a, b]) => {
      if (opcode !== "fdiv") return floats.apply(head, wide, a, b);
      const mode = wide === "f32" && allows(operation, "afn") ? "approx" : "rn";
      const isReciprocal = a === (wide === "f32" ? 0x3f800000n : 0x3ff0000000000000n);
      return isReciprocal ? floats.apply(`rcp.${mode}`, wide, b) : floats.apply(`div.${mode}`, wide, a, b);
    });
  });
}

export function lowerComparison(t: FunctionLowering, { opcode, predicate, operands }: Comparison): Part[] {
  if (opcode === "fcmp") {
    const format = formatOf(operands[0].type);
    return t.eachLane(operands, (a, b) => t.floats.compare(predicate, format, a.parts[0], b.parts[0]));
  }
  const [space, other] = operands.map((operand) => (operand.type.name === "ptr" ? t.spaceOf(operand) : "generic"));
  if (space !== other || !isWindow(space)) return t.eachLane(operands, (a, b) => compare(t.code, predicate, a, b));
  // A window starts at zero, so a pointer that has stepped below its first array is negative.
  const [a, b] = operands.map((operand) => single(64, t.pointer(operand, space)));
  return [compare(t.code, predicate.replace("u", "s"), a, b)];
}

const widthsOf = (type: Type): number[] => leavesOf(type).map(({ bits }) => bits);

export function lowerCast(t: FunctionLowering, { type, operands }: Operation, opcode: CastOpcode): Lowered {
  const { code, floats } = t;
  const [source] = operands;
  const { bits } = laneType(type);
  switch (opcode) {
    case "addrspacecast":
      return type.kind === "pointer" ? t.address(source) : invalid("addrspacecast gives a pointer");
    case "bitcast":
      return regroup(code, t.parts(source), widthsOf(source.type), widthsOf(type));
    case "fptrunc":
    case "fpext":
      return t.eachLane(operands, ({ parts }) => floats.convert(parts[0], formatOf(source.type), formatOf(type)));
    case "fptoui":
    case "fptosi":
      return t.eachLane(operands, ({ parts }) =>
        floats.toInteger(parts[0], formatOf(source.type), bits, opcode === "fptosi"),
      );
    case "uitofp":
    case "sitofp":
      return t.eachLane(operands, (lane) => floats.fromInteger(lane, opcode === "sitofp", formatOf(type)));
    default:
      return t.eachLane(operands, (lane) => resize(code, lane, bits, opcode === "sext"));
  }
}
