/** What the integer operations give for constants. Floats are never folded: devices round them their own way. */
import type { Op } from "./ir.ts";

type Evaluators<Operand> = Partial<Record<Op, (a: Operand, b: Operand) => Operand | boolean>>;

const overflows = (a: number, b: number): boolean => b === 0 || (a === 0x80000000 && b === 0xffffffff);

export const evaluate32: Evaluators<number> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  mulhi: (a, b) => Number((BigInt(a) * BigInt(b)) >> 32n),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  shr: (a, b) => a >>> b,
  sar: (a, b) => a >> b,
  udiv: (a, b) => (b === 0 ? a : a / b),
  urem: (a, b) => (b === 0 ? 0 : a % b),
  sdiv: (a, b) => (overflows(a, b) ? a : (a | 0) / (b | 0)),
  srem: (a, b) => (overflows(a, b) ? 0 : (a | 0) % (b | 0)),
  umin: Math.min,
  umax: Math.max,
  smin: (a, b) => Math.min(a | 0, b | 0),
  smax: (a, b) => Math.max(a | 0, b | 0),
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  ult: (a, b) => a < b,
  ule: (a, b) => a <= b,
  slt: (a, b) => (a | 0) < (b | 0),
  sle: (a, b) => (a | 0) <= (b | 0),
};

const signed = (bits: bigint): bigint => BigInt.asIntN(64, bits);

export const evaluate64: Evaluators<bigint> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << (b & 63n),
  shr: (a, b) => a >> (b & 63n),
  sar: (a, b) => signed(a) >> (b & 63n),
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  ult: (a, b) => a < b,
  ule: (a, b) => a <= b,
  slt: (a, b) => signed(a) < signed(b),
  sle: (a, b) => signed(a) <= signed(b),
};
