/**
 * How values lie in registers. One bit is a predicate. Up to 32 bits are in a 32-bit register and up to 64 in a 64-bit
 * one, with zeros above them. Anything wider is several such limbs, the lowest first. Floats are held as their bits.
 */
import { limbsOf } from "../types.ts";
import type { Code, Part, Width } from "./code.ts";

export interface Bits {
  readonly bits: number;
  readonly parts: readonly Part[];
}

export const widthOf = (bits: number): Width => (bits === 1 ? 1 : bits <= 32 ? 32 : 64);

export const maskOf = (bits: number): bigint => (1n << BigInt(bits)) - 1n;

export const single = (bits: number, part: Part): Bits => ({ bits, parts: [part] });

export const constant = (bits: number, value: bigint | number): Bits => ({
  bits,
  parts: limbsOf(bits).map((limb, index) => (BigInt(value) >> BigInt(64 * index)) & maskOf(limb)),
});

export function knownValue({ parts }: Bits): bigint | undefined {
  if (!parts.every((part) => typeof part === "bigint")) return undefined;
  return parts.reduceRight((high, part) => (high << 64n) | part, 0n);
}

/** Clears what lies above `bits` in their register. */
export function wrap(code: Code, bits: number, part: Part): Part {
  const width = widthOf(bits);
  return bits === width ? part : code.compute(width, `and.b${width}`, part, maskOf(bits));
}

function signExtended(code: Code, bits: number, part: Part): Part {
  const width = widthOf(bits);
  if (bits === width) return part;
  if (bits === 8 || bits === 16) return code.compute(32, `cvt.s32.s${bits}`, part);
  return code.compute(width, `shr.s${width}`, code.compute(width, `shl.b${width}`, part, width - bits), width - bits);
}

/** Truncates or extends one limb. */
export function resizePart(code: Code, part: Part, from: number, to: number, isSigned = false): Part {
  if (from === to) return part;
  if (typeof part === "bigint") return (isSigned ? BigInt.asIntN(from, part) : part) & maskOf(to);
  const [before, after] = [widthOf(from), widthOf(to)];
  if (from === 1) return code.compute(after, `selp.b${after}`, isSigned ? maskOf(to) : 1, 0, part);
  if (to === 1) return code.compute(1, `setp.ne.b${before}`, code.compute(before, `and.b${before}`, part, 1), 0);
  const fills = isSigned && to > from;
  const source = fills ? signExtended(code, from, part) : part;
  const sign = fills ? "s" : "u";
  const moved = before === after ? source : code.compute(after, `cvt.${sign}${after}.${sign}${before}`, source);
  return fills || to < from ? wrap(code, to, moved) : moved;
}

export function resize(code: Code, value: Bits, bits: number, isSigned = false): Bits {
  const sources = limbsOf(value.bits);
  const top = sources.length - 1;
  const known = knownValue(value);
  if (known !== undefined) return constant(bits, isSigned ? BigInt.asIntN(value.bits, known) : known);
  const parts = limbsOf(bits).map((limb, index) => {
    if (index <= top) return resizePart(code, value.parts[index], sources[index], limb, isSigned);
    if (!isSigned) return 0n;
    const sign = code.compute(64, "shr.s64", resizePart(code, value.parts[top], sources[top], 64, true), 63);
    return resizePart(code, sign, 64, limb);
  });
  return { bits, parts };
}

/** `count` bits of a limb, from `first` up. */
function field(code: Code, part: Part, bits: number, first: number, count: number): Part {
  if (first === 0) return resizePart(code, part, bits, count);
  if (typeof part === "bigint") return (part >> BigInt(first)) & maskOf(count);
  const width = widthOf(bits);
  const shifted = code.compute(width, `shr.u${width}`, part, first);
  return first + count === bits && widthOf(count) === width ? shifted : resizePart(code, shifted, bits, count);
}

function concatenate(code: Code, fields: readonly Bits[], bits: number): Part {
  const width = widthOf(bits);
  const isConstant = fields.every(({ parts }) => typeof parts[0] === "bigint");
  if (!isConstant && fields.length === 2 && fields.every((each) => each.bits === 32)) {
    return code.compute(64, "mov.b64", `{${fields.map(({ parts }) => code.inRegister(32, parts[0])).join(", ")}}`);
  }
  let [whole, at]: [Part, number] = [0n, 0];
  for (const { bits: count, parts } of fields) {
    let part = resizePart(code, parts[0], count, bits);
    if (at > 0) part = typeof part === "bigint" ? part << BigInt(at) : code.compute(width, `shl.b${width}`, part, at);
    if (typeof part === "bigint" && typeof whole === "bigint") whole |= part;
    else if (part !== 0n) whole = whole === 0n ? part : code.compute(width, `or.b${width}`, whole, part);
    at += count;
  }
  return whole;
}

/** Lays limbs of the widths `from` end to end, and cuts them again into the widths `to`. Zeros follow the last. */
export function regroup(code: Code, parts: readonly Part[], from: readonly number[], to: readonly number[]): Part[] {
  let [index, used] = [0, 0];
  return to.map((bits) => {
    const fields: Bits[] = [];
    for (let needed = bits; needed > 0 && index < from.length; ) {
      const count = Math.min(needed, from[index] - used);
      fields.push(single(count, field(code, parts[index], from[index], used, count)));
      needed -= count;
      used += count;
      if (used === from[index]) [index, used] = [index + 1, 0];
    }
    return concatenate(code, fields, bits);
  });
}

export function selectPart(code: Code, bits: number, condition: Part, a: Part, b: Part): Part {
  if (typeof condition === "bigint" || a === b) return condition ? a : b;
  if (bits > 1) return code.compute(widthOf(bits), `selp.b${widthOf(bits)}`, a, b, condition);
  const logic = (opcode: string, ...operands: Part[]): Part =>
    code.compute(1, `${opcode}.pred`, ...operands.map((operand) => code.inRegister(1, operand)));
  if (a === 1n) return logic("or", condition, b);
  if (b === 0n) return logic("and", condition, a);
  if (a === 0n) return logic("and", logic("not", condition), b);
  if (b === 1n) return logic("or", logic("not", condition), a);
  return logic("or", logic("and", condition, a), logic("and", logic("not", condition), b));
}

export const select = (code: Code, condition: Part, a: Bits, b: Bits): Bits => ({
  bits: a.bits,
  parts: limbsOf(a.bits).map((limb, index) => selectPart(code, limb, condition, a.parts[index], b.parts[index])),
});
