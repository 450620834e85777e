/** Integer arithmetic of any width. */
import type { IntegerOpcode } from "../ir.ts";
import { invalid } from "../refusal.ts";
import { limbsOf } from "../types.ts";
import {
  type Bits,
  constant,
  knownValue,
  maskOf,
  regroup,
  resize,
  resizePart,
  select,
  single,
  widthOf,
} from "./bits.ts";
import type { Code, Part } from "./code.ts";

const mnemonics: Record<IntegerOpcode, string> = {
  add: "add.s",
  sub: "sub.s",
  mul: "mul.lo.s",
  udiv: "div.u",
  sdiv: "div.s",
  urem: "rem.u",
  srem: "rem.s",
  shl: "shl.b",
  lshr: "shr.u",
  ashr: "shr.s",
  and: "and.b",
  or: "or.b",
  xor: "xor.b",
};

/** The width that arithmetic on `bits` is done in. */
export const workingBits = (bits: number): number => (bits <= 32 ? 32 : 64 * Math.ceil(bits / 64));

const isShift = (opcode: string): opcode is "shl" | "lshr" | "ashr" => /^(?:shl|lshr|ashr)$/.test(opcode);

function bitwise(code: Code, opcode: IntegerOpcode, a: Bits, b: Bits): Bits {
  const parts = limbsOf(a.bits).map((limb, index) => {
    const width = widthOf(limb);
    const operands = [a.parts[index], b.parts[index]];
    if (width > 1) return code.compute(width, `${opcode}.b${width}`, ...operands);
    if (opcode === "xor" && operands[1] === 1n) return code.compute(1, "not.pred", code.inRegister(1, operands[0]));
    return code.compute(1, `${opcode}.pred`, ...operands.map((operand) => code.inRegister(1, operand)));
  });
  return { bits: a.bits, parts };
}

/** The carry flag lives between these instructions, so none of them may be shared or dropped. */
function carryChain(code: Code, opcode: "add" | "sub", a: readonly Part[], b: readonly Part[]): Part[] {
  return a.map((limb, index) => {
    const result = code.register(64);
    code.emit(`${opcode}${index > 0 ? "c" : ""}${index < a.length - 1 ? ".cc" : ""}.u64`, result, limb, b[index]);
    return result;
  });
}

function wideProduct(code: Code, a: readonly Part[], b: readonly Part[]): Part[] {
  const rows = a.flatMap((factor, shift) =>
    ["lo", "hi"].map((half, extra) =>
      a.map((_, index): Part => {
        const other = b[index - shift - extra] ?? 0n;
        return factor === 0n || other === 0n ? 0n : code.compute(64, `mul.${half}.u64`, factor, other);
      }),
    ),
  );
  const isZero = (row: Part[]): boolean => row.every((limb) => limb === 0n);
  return rows.reduce((sum, row) => (isZero(row) ? sum : carryChain(code, "add", sum, row)));
}

function wideShiftBy(code: Code, opcode: "shl" | "lshr" | "ashr", { bits, parts }: Bits, amount: number): Bits {
  const limbs = limbsOf(bits);
  const skipped = limbsOf(amount);
  if (opcode === "shl") {
    return { bits, parts: regroup(code, [...skipped.map(() => 0n), ...parts], [...skipped, ...limbs], limbs) };
  }
  const extended = resize(code, { bits, parts }, 2 * bits, opcode === "ashr").parts;
  return { bits, parts: regroup(code, extended, [...limbs, ...limbs], [...skipped, ...limbs]).slice(skipped.length) };
}

function wideShift(code: Code, opcode: "shl" | "lshr" | "ashr", value: Bits, amount: Bits): Bits {
  const known = knownValue(amount);
  if (known !== undefined) return wideShiftBy(code, opcode, value, Math.min(Number(known), value.bits));
  let shifted = value;
  for (let step = 1; step < value.bits; step *= 2) {
    const isSet = code.compute(1, "setp.ne.b64", code.compute(64, "and.b64", amount.parts[0], step), 0);
    shifted = select(code, isSet, wideShiftBy(code, opcode, shifted, step), shifted);
  }
  return shifted;
}

/** Long division, a bit at a time. The dividend is shifted out as the quotient is shifted in. */
function wideDivision(code: Code, dividend: Bits, divisor: Bits): [quotient: Bits, remainder: Bits] {
  const { bits } = dividend;
  const state = [...dividend.parts, ...constant(bits, 0).parts].map((part) => code.variable(64, part));
  const halves = (parts: readonly Part[]): [Bits, Bits] => [
    { bits, parts: parts.slice(0, bits / 64) },
    { bits, parts: parts.slice(bits / 64) },
  ];
  const left = code.variable(32, bits);
  code.doWhile(() => {
    const [quotient, rest] = halves(wideShiftBy(code, "shl", { bits: 2 * bits, parts: state }, 1).parts);
    const fits = compare(code, "uge", rest, divisor);
    const next = [
      ...binary(code, "or", quotient, resize(code, single(1, fits), bits)).parts,
      ...select(code, fits, binary(code, "sub", rest, divisor), rest).parts,
    ];
    for (const [index, register] of state.entries()) code.assign(register, 64, next[index]);
    code.assign(left, 32, code.compute(32, "sub.s32", left, 1));
    return code.compute(1, "setp.ne.u32", left, 0);
  });
  return halves(state);
}

export const isNegative = (code: Code, value: Bits): Part => compare(code, "slt", value, constant(value.bits, 0));

export const negatedIf = (code: Code, condition: Part, value: Bits): Bits =>
  select(code, condition, binary(code, "sub", constant(value.bits, 0), value), value);

/** Of whole limbs. */
function wideBinary(code: Code, opcode: IntegerOpcode, a: Bits, b: Bits): Bits {
  const { bits } = a;
  if (opcode === "add" || opcode === "sub") return { bits, parts: carryChain(code, opcode, a.parts, b.parts) };
  if (opcode === "mul") return { bits, parts: wideProduct(code, a.parts, b.parts) };
  if (isShift(opcode)) return wideShift(code, opcode, a, b);
  if (opcode === "udiv" || opcode === "urem") return wideDivision(code, a, b)[opcode === "udiv" ? 0 : 1];
  const [signA, signB] = [isNegative(code, a), isNegative(code, b)];
  const [quotient, remainder] = wideDivision(code, negatedIf(code, signA, a), negatedIf(code, signB, b));
  if (opcode === "srem") return negatedIf(code, signA, remainder);
  return negatedIf(code, bitwise(code, "xor", single(1, signA), single(1, signB)).parts[0], quotient);
}

/** The operands have one width. `cannotWrap` spares a narrow result its mask. */
export function binary(code: Code, opcode: IntegerOpcode, a: Bits, b: Bits, cannotWrap = false): Bits {
  if (opcode === "and" || opcode === "or" || opcode === "xor") return bitwise(code, opcode, a, b);
  const bits = workingBits(a.bits);
  const isSigned = opcode === "sdiv" || opcode === "srem" || opcode === "ashr";
  const left = resize(code, a, bits, isSigned);
  const right = isShift(opcode) ? resize(code, b, bits > 64 ? 64 : 32) : resize(code, b, bits, isSigned);
  if (bits > 64) return resize(code, wideBinary(code, opcode, left, right), a.bits);
  const result = code.compute(widthOf(bits), `${mnemonics[opcode]}${bits}`, left.parts[0], right.parts[0]);
  const fits = a.bits > 1 && (cannotWrap || opcode === "udiv" || opcode === "urem" || opcode === "lshr");
  return single(a.bits, fits ? result : resizePart(code, result, bits, a.bits));
}

export const invert = (code: Code, value: Bits): Bits =>
  bitwise(code, "xor", value, constant(value.bits, maskOf(value.bits)));

/** `predicate` is one of `icmp`'s. */
export function compare(code: Code, predicate: string, a: Bits, b: Bits): Part {
  const [, sign = "u", order] =
    /^(?:([us])(?=[lg][te]$))?(eq|ne|[lg][te])$/.exec(predicate) ?? invalid("unknown comparison");
  const bits = workingBits(a.bits);
  const [left, right] = [a, b].map((value) => resize(code, value, bits, sign === "s").parts);
  const test = (relation: string, index: number): string => {
    const type = `${index === left.length - 1 ? sign : "u"}${Math.min(bits, 64)}`;
    return code.compute(1, `setp.${relation}.${type}`, left[index], right[index]);
  };
  let holds = test(order, 0);
  for (let index = 1; index < left.length; index++) {
    const tied = order === "ne" ? holds : code.compute(1, "and.pred", test("eq", index), holds);
    holds = order === "eq" ? tied : code.compute(1, "or.pred", test(order.replace(/(?<=[lg])e/, "t"), index), tied);
  }
  return holds;
}

export function countLeadingZeros(code: Code, value: Bits): Part {
  const bits = workingBits(value.bits);
  const count = resize(code, value, bits).parts.reduce<Part | undefined>((below, limb) => {
    const own = code.compute(32, `clz.b${Math.min(bits, 64)}`, limb);
    if (below === undefined) return own;
    const isEmpty = code.compute(1, "setp.eq.b64", limb, 0);
    return code.compute(32, "selp.b32", code.compute(32, "add.s32", below, 64), own, isEmpty);
  }, undefined);
  return bits === value.bits ? (count ?? 0n) : code.compute(32, "sub.s32", count ?? 0n, bits - value.bits);
}
