/**
 * Correctly rounded arithmetic in every format and rounding mode.
 *
 * A double holds a product of two narrower floats exactly, and their quotients and roots closely enough to round again.
 * Their sums are rounded to odd, which a second rounding cannot spoil. Doubles themselves fall back on bigints.
 */
import {
  exponentOf,
  F64,
  type Format,
  isEven,
  isNegative,
  nextDouble,
  overflowed,
  powerOfTwo,
  type Rounding,
  roundTo,
  truncates,
} from "./formats.ts";

/** `significand` times two to the `exponent`. */
type Exact = readonly [significand: bigint, exponent: number];

function exact(value: number): Exact {
  const exponent = Math.max(exponentOf(value), F64.minExponent) - F64.fractionBits;
  return [BigInt(value / powerOfTwo(exponent)), exponent];
}

/** Rounds a number other than zero. */
export function roundExact(target: Format, [significand, exponent]: Exact, rounding: Rounding): number {
  const negative = significand < 0n;
  const size = negative ? -significand : significand;
  const top = size.toString(2).length - 1 + exponent;
  if (top > 1 - target.minExponent) return overflowed(target, rounding, negative);
  const last = Math.max(top, target.minExponent) - target.fractionBits;
  const dropped = BigInt(last - exponent);
  let kept = size >> dropped;
  const rest = size - (kept << dropped);
  if (rest > 0n && !truncates(rounding, negative)) {
    if (rounding !== "rn" || rest + (kept & 1n) > 1n << (dropped - 1n)) kept++;
  }
  const rounded = Number(kept) * powerOfTwo(last);
  return rounded > target.largest ? overflowed(target, rounding, negative) : negative ? -rounded : rounded;
}

/** What the double `sum` of `a` and `b` lacks. */
function sumError(a: number, b: number, sum: number): number {
  const partOfB = sum - a;
  return a - (sum - partOfB) + (b - partOfB);
}

export function sumRoundedToOdd(a: number, b: number): number {
  const sum = a + b;
  const error = sumError(a, b, sum);
  return (error > 0 || error < 0) && isEven(sum) ? nextDouble(sum, error) : sum;
}

/** An exact sum of zero is negative when rounding down, unless both terms are positive zeros. */
const zeroSum = (a: number, b: number, rounding: Rounding): number => (rounding === "rm" ? -(-a - b) : a + b);

/** The leading 26 bits, so that products of halves are exact. */
function upperHalf(value: number): number {
  const scaled = value * 134217729;
  return scaled - (scaled - value);
}

/** Rounds to nearest. Within the range where no partial product can overflow or underflow it needs no bigints. */
export function fusedDouble(a: number, b: number, c: number): number {
  const product = a * b;
  const size = Math.abs(product);
  if (!(size > 1e-250 && size + Math.abs(a) + Math.abs(b) + Math.abs(c) < 1e290)) return fusedExactly(a, b, c, "rn");
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  const productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  const sum = product + c;
  return sum + sumRoundedToOdd(sumError(product, c, sum), productError);
}

export function fusedExactly(a: number, b: number, c: number, rounding: Rounding): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  if (a === 0 || b === 0) return c === 0 ? zeroSum(a * b, c, rounding) : c;
  const [[x, xExponent], [y, yExponent], [z, zExponent]] = [exact(a), exact(b), exact(c)];
  const exponent = z === 0n ? xExponent + yExponent : Math.min(xExponent + yExponent, zExponent);
  const sum = ((x * y) << BigInt(xExponent + yExponent - exponent)) + (z << BigInt(zExponent - exponent));
  return sum === 0n ? zeroSum(1, -1, rounding) : roundExact(F64, [sum, exponent], rounding);
}

export function fusedMultiplyAdd(format: Format, a: number, b: number, c: number, rounding: Rounding): number {
  if (format === F64) return rounding === "rn" ? fusedDouble(a, b, c) : fusedExactly(a, b, c, rounding);
  const sum = sumRoundedToOdd(a * b, c);
  return sum === 0 ? zeroSum(a * b, c, rounding) : roundTo(format, sum, rounding);
}

export const add = (format: Format, a: number, b: number, rounding: Rounding): number =>
  format === F64 && rounding === "rn" ? a + b : fusedMultiplyAdd(format, a, 1, b, rounding);

export function multiply(format: Format, a: number, b: number, rounding: Rounding): number {
  if (format !== F64 || rounding === "rn" || a === 0 || b === 0) return roundTo(format, a * b, rounding);
  return fusedExactly(a, b, 0, rounding);
}

const isOrdinary = (value: number): boolean => value !== 0 && Number.isFinite(value);

/** Extra bits of a quotient, so that one of denormals still has more than a double keeps. */
const QUOTIENT_BITS = 110;

export function divide(format: Format, a: number, b: number, rounding: Rounding): number {
  if (format !== F64 || rounding === "rn" || !isOrdinary(a) || !isOrdinary(b)) return roundTo(format, a / b, rounding);
  const [[x, xExponent], [y, yExponent]] = [exact(Math.abs(a)), exact(Math.abs(b))];
  const dividend = x << BigInt(QUOTIENT_BITS);
  const quotient = (dividend / y) | (dividend % y === 0n ? 0n : 1n);
  const negative = isNegative(a) !== isNegative(b);
  return roundExact(F64, [negative ? -quotient : quotient, xExponent - yExponent - QUOTIENT_BITS], rounding);
}

export function squareRoot(format: Format, a: number, rounding: Rounding): number {
  const root = Math.sqrt(a);
  if (format !== F64 || rounding === "rn" || !isOrdinary(root)) return roundTo(format, root, rounding);
  const [[x, xExponent], [r, rExponent]] = [exact(a), exact(root)];
  const exponent = Math.min(xExponent, 2 * rExponent);
  const shortfall = (x << BigInt(xExponent - exponent)) - ((r * r) << BigInt(2 * rExponent - exponent));
  if (rounding === "rp") return shortfall > 0n ? nextDouble(root, 1) : root;
  return shortfall < 0n ? nextDouble(root, -1) : root;
}
