/** IEEE 754 by exact arithmetic on big integers. Operands and results are bit patterns; a NaN result is `undefined`. */
import { type Format, isNan } from "./formats.ts";

export const modes = ["nearest", "zero", "down", "up"] as const;
export type Mode = (typeof modes)[number];
export type Result = bigint | undefined;

/** `digits * 2^power`, negative or not. */
interface Exact {
  readonly negative: boolean;
  readonly digits: bigint;
  readonly power: number;
}

const lengthOf = (n: bigint): number => n.toString(2).length;
const isInfinite = (f: Format, x: bigint): boolean => x % f.sign === f.infinity;
const isZero = (f: Format, x: bigint): boolean => x % f.sign === 0n;

export function decode(f: Format, x: bigint): Exact {
  const field = Number((x % f.sign) / f.leastNormal);
  const digits = (x % f.leastNormal) + (field > 0 ? f.leastNormal : 0n);
  return { negative: x >= f.sign, digits, power: Math.max(field, 1) - f.bias - f.fractionBits };
}

/** The size, in units of `2^unit`. */
export function roundTo({ negative, digits, power }: Exact, unit: number, mode: Mode): bigint {
  if (power >= unit) return digits << BigInt(power - unit);
  const step = 1n << BigInt(unit - power);
  const [kept, lost] = [digits / step, digits % step];
  if (mode === "nearest") return 2n * lost + (kept % 2n) > step ? kept + 1n : kept;
  return lost > 0n && mode === (negative ? "down" : "up") ? kept + 1n : kept;
}

export function encode(f: Format, exact: Exact, mode: Mode): bigint {
  const sign = exact.negative ? f.sign : 0n;
  if (exact.digits === 0n) return sign;
  const field = Math.max(exact.power + lengthOf(exact.digits) - 1 + f.bias, 1);
  const size = BigInt(field - 1) * f.leastNormal + roundTo(exact, field - f.bias - f.fractionBits, mode);
  const reachesInfinity = mode === "nearest" || mode === (exact.negative ? "down" : "up");
  return sign | (size < f.infinity ? size : f.infinity - (reachesInfinity ? 0n : 1n));
}

export function fma(f: Format, mode: Mode, a: bigint, b: bigint, c: bigint): Result {
  if ([a, b, c].some((operand) => isNan(f, operand))) return undefined;
  const [x, y, z] = [a, b, c].map((operand) => decode(f, operand));
  if (isInfinite(f, a) || isInfinite(f, b)) {
    const product = f.infinity | ((a ^ b) & f.sign);
    return isZero(f, a) || isZero(f, b) || c === (product ^ f.sign) ? undefined : product;
  }
  if (isInfinite(f, c)) return c;
  const product = { negative: x.negative !== y.negative, digits: x.digits * y.digits, power: x.power + y.power };
  const power = Math.min(product.power, z.power);
  const sum = [product, z].reduce((all, term) => all + (term.negative ? -1n : 1n) * roundTo(term, power, mode), 0n);
  const zeroIsNegative = product.negative === z.negative ? z.negative : mode === "down";
  return encode(f, { negative: sum === 0n ? zeroIsNegative : sum < 0n, digits: sum < 0n ? -sum : sum, power }, mode);
}

export const add = (f: Format, mode: Mode, a: bigint, b: bigint): Result => fma(f, mode, a, f.one, b);
export const mul = (f: Format, mode: Mode, a: bigint, b: bigint): Result => fma(f, mode, a, b, (a ^ b) & f.sign);

/** Quotients and roots get this many more bits, and a last one that says whether they are inexact. */
const EXTRA = 240;

export function div(f: Format, mode: Mode, a: bigint, b: bigint): Result {
  const sign = (a ^ b) & f.sign;
  if (isNan(f, a) || isNan(f, b)) return undefined;
  if (isInfinite(f, a) || isZero(f, b)) return a % f.sign === b % f.sign ? undefined : sign | f.infinity;
  if (isInfinite(f, b)) return sign;
  const [x, y] = [decode(f, a), decode(f, b)];
  const scaled = x.digits << BigInt(EXTRA);
  const digits = (scaled / y.digits) | (scaled % y.digits > 0n ? 1n : 0n);
  return encode(f, { negative: sign > 0n, digits, power: x.power - y.power - EXTRA }, mode);
}

export function sqrt(f: Format, mode: Mode, a: bigint): Result {
  if (isZero(f, a) || a === f.infinity) return a;
  if (a > f.infinity) return undefined;
  const x = decode(f, a);
  const power = 2 * Math.floor(x.power / 2) - EXTRA;
  const square = roundTo(x, power, mode);
  let root = 1n << BigInt((lengthOf(square) >> 1) + 1);
  while (root * root > square) root = (root + square / root) / 2n;
  return encode(f, { negative: false, digits: root | (root * root < square ? 1n : 0n), power: power / 2 }, mode);
}

export function convert(from: Format, to: Format, mode: Mode, x: bigint): Result {
  if (isNan(from, x)) return undefined;
  return isInfinite(from, x) ? to.infinity | (x >= from.sign ? to.sign : 0n) : encode(to, decode(from, x), mode);
}
