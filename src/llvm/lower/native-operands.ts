/** Values as the operands of an instruction that is given as text: inline assembly, or an intrinsic's template. */
import type { Value } from "../ir.ts";
import { unsupported } from "../refusal.ts";
import { leavesOf, type Type } from "../types.ts";
import { regroup, resizePart } from "./bits.ts";
import type { Code, Part, Width } from "./code.ts";
import { narrow, widen } from "./floats.ts";
import type { FunctionLowering } from "./function-lowering.ts";

const widthsOf = (type: Type): number[] => leavesOf(type).map(({ bits }) => bits);

export const totalBits = (type: Type): number => widthsOf(type).reduce((sum, bits) => sum + bits, 0);

/** The narrowest register for a value, in which a vector is packed. */
export function nativeWidth(type: Type): Width {
  const bits = totalBits(type);
  if (bits > 64) unsupported(`an operand of ${bits} bits does not fit a register`, "pass it in two 64-bit halves");
  return bits === 1 ? 1 : bits <= 16 ? 16 : bits <= 32 ? 32 : 64;
}

export function toNative(t: FunctionLowering, value: Value, width: Width): Part {
  const [part] = regroup(t.code, t.parts(value), widthsOf(value.type), [width]);
  return width === 16 ? narrow(t.code, part) : part;
}

export function fromNative(code: Code, register: string, width: Width, type: Type): Part[] {
  const part = width === 16 ? widen(code, register) : register;
  if (width === 1) return [resizePart(code, part, 1, totalBits(type))];
  return regroup(code, [part], [width], widthsOf(type));
}

/** The types of a call's results: none, one, or the fields of a struct. */
export const resultTypes = (type: Type): readonly Type[] =>
  type.kind === "struct" ? (type.fields ?? []) : type.kind === "void" ? [] : [type];
