/** Integer arithmetic. A 16-bit operand arrives extended to a word, so word arithmetic serves for it. */

import type { Instruction } from "../../../ptx/ast.ts";
import { bitsOf, isSigned, type ScalarType } from "../../../ptx/types.ts";
import { extreme, joinHalves, less, packedDotProduct, partOf } from "../../idioms/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ir.ts";
import type { Lower, Lowering } from "../lowering.ts";
import { computes, has, sources, widthOf, writeResult } from "./operands.ts";

export const widen = (b: Builder, x: Value, signed: boolean): Value => (signed ? b.sext(x) : b.zext(x));

export const absolute = (b: Builder, x: Value): Value => extreme(b, "max", x, b.sub(0, x), true);

/** Clamps `x`, which is `signed` or not, to the range of an integer type no wider than itself. */
export function clampTo(b: Builder, x: Value, signed: boolean, bits: number, toSigned: boolean): Value {
  const highest = (1n << BigInt(toSigned ? bits - 1 : bits)) - 1n;
  const raised = signed ? extreme(b, "max", x, toSigned ? ~highest : 0, true) : x;
  return extreme(b, "min", raised, highest, signed && toSigned);
}

function saturatingSum(b: Builder, op: "add" | "sub", x: Value, y: Value): Value {
  const result = b.binary(op, x, y);
  const overflowed = b.slt(b.and(b.xor(x, result), b.xor(op === "add" ? result : x, y)), 0);
  return b.select(overflowed, b.xor(b.sar(x, 31), 0x7fffffff), result);
}

/** Applies `compute` to whole operands, or to each half of packed ones. */
function byLanes(b: Builder, type: ScalarType, operands: Value[], compute: (lane: Value[]) => Value): Value {
  if (!type.endsWith("x2")) return compute(operands);
  const [low, high] = [0, 1].map((at) => compute(operands.map((word) => partOf(b, word, at, 16, isSigned(type)))));
  return joinHalves(b, b.and(low, 0xffff), high);
}

/** The flag is the adder's carry: a subtraction adds the complement, so it leaves the flag set when it does not borrow. */
function sumWithCarry(context: Lowering, instruction: Instruction, op: "add" | "sub", x: Value, y: Value): Value {
  const { b } = context;
  const partial = b.binary(op, x, y);
  let result = partial;
  let wrapped = op === "add" ? b.ult(partial, x) : b.ult(x, y);
  if (instruction.opcode.endsWith("c")) {
    const [one, zero] = [b.value(1, x.type), b.zero(x.type)];
    const step = op === "add" ? b.select(context.carry(), one, zero) : b.select(context.carry(), zero, one);
    result = b.binary(op, partial, step);
    wrapped = b.or(wrapped, b.ult(op === "add" ? result : partial, step));
  }
  if (has(instruction, "cc")) context.setCarry(op === "add" ? wrapped : b.not(wrapped));
  return result;
}

function sum(context: Lowering, instruction: Instruction, op: "add" | "sub", x: Value, y: Value): Value {
  const { b } = context;
  if (has(instruction, "cc") || instruction.opcode.endsWith("c")) return sumWithCarry(context, instruction, op, x, y);
  if (has(instruction, "sat")) return saturatingSum(b, op, x, y);
  return byLanes(b, instruction.types[0], [x, y], (lane) => b.binary(op, lane[0], lane[1]));
}

export const lowerSum =
  (op: "add" | "sub"): Lower =>
  (context, instruction) => {
    const [x, y] = sources(context, instruction);
    writeResult(context, instruction, sum(context, instruction, op, x, y));
  };

function highProduct(b: Builder, x: Value, y: Value, signed: boolean): Value {
  const unsigned = x.type === "u32" ? b.binary("mulhi", x, y) : b.call("wide_mul_high", x, y);
  if (!signed) return unsigned;
  const top = widthOf(x) - 1;
  return b.sub(b.sub(unsigned, b.and(b.sar(x, top), y)), b.and(b.sar(y, top), x));
}

function product(b: Builder, instruction: Instruction, x: Value, y: Value): Value {
  const [type] = instruction.types;
  const signed = isSigned(type);
  if (instruction.opcode.endsWith("24")) {
    const [p, q] = [x, y].map((factor) => b.extend(factor, 24, signed));
    return has(instruction, "lo") ? b.mul(p, q) : b.lo(b.shr(b.mul(widen(b, p, signed), widen(b, q, signed)), 16));
  }
  if (has(instruction, "hi")) return bitsOf(type) === 16 ? b.shr(b.mul(x, y), 16) : highProduct(b, x, y, signed);
  return has(instruction, "wide") && bitsOf(type) === 32
    ? b.mul(widen(b, x, signed), widen(b, y, signed))
    : b.mul(x, y);
}

/** Every integer `mul` and `mad`. */
export const lowerProduct: Lower = (context, instruction) => {
  const [type] = instruction.types;
  const resultType = has(instruction, "wide") ? (`${type[0]}${2 * bitsOf(type)}` as ScalarType) : type;
  const [x, y, addend] = sources(context, instruction, [type, type, resultType]);
  const result = product(context.b, instruction, x, y);
  writeResult(context, instruction, addend ? sum(context, instruction, "add", result, addend) : result, resultType);
};

const wideDivisions = { udiv: "wide_udiv", urem: "wide_urem", sdiv: "wide_sdiv", srem: "wide_srem" } as const;

/** NVIDIA hardware gives all ones for both the quotient and the remainder of a division by zero. */
const divide = computes((b, [x, y], { opcode, types }) => {
  const op = `${isSigned(types[0]) ? "s" : "u"}${opcode === "div" ? "div" : "rem"}` as const;
  const result = x.type === "u64" ? b.call(wideDivisions[op], x, y) : b.binary(op, x, y);
  return b.select(b.eq(y, 0), -1, result);
});

export const lowerDivision: Lower = (context, instruction) => {
  if (bitsOf(instruction.types[0]) === 64)
    context.note("wide-division", "a quotient of 64-bit integers is found by a loop; divide 32-bit ones");
  divide(context, instruction);
};

export const lowerExtreme = (which: "min" | "max"): Lower =>
  computes((b, operands, instruction) =>
    byLanes(b, instruction.types[0], operands, ([x, y]) => {
      const result = extreme(b, which, x, y, isSigned(instruction.types[0]));
      return has(instruction, "relu") ? extreme(b, "max", result, 0, true) : result;
    }),
  );

export const lowerAbs = computes((b, [x]) => absolute(b, x));
export const lowerNeg = computes((b, [x]) => b.sub(0, x));

export const lowerSad = computes((b, [x, y, total], { types }) =>
  b.add(total, b.select(less(b, x, y, isSigned(types[0])), b.sub(y, x), b.sub(x, y))),
);

/** `dp4a` and `dp2a`. */
export const lowerDotProduct: Lower = (context, instruction) => {
  const { b } = context;
  const [x, y, start] = sources(context, instruction);
  const signs = instruction.types.map(isSigned);
  const terms = instruction.opcode === "dp4a" ? [0, 1, 2, 3] : [0, 1];
  const firstByte = has(instruction, "hi") ? 2 : 0;
  const product = (at: number): Value =>
    b.mul(partOf(b, x, at, 32 / terms.length, signs[0]), partOf(b, y, firstByte + at, 8, signs[1]));
  const packed = terms.length === 4 && context.target.packedDotProducts && !context.options.generalForms;
  const products = packed ? [packedDotProduct(b, [x, y], signs)] : terms.map(product);
  const total = products.reduce((partial, term) => b.add(partial, term), start);
  writeResult(context, instruction, total);
};
