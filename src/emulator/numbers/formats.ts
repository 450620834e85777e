/** Binary floating-point formats. Their values travel as JavaScript numbers, which hold every one exactly. */
export interface Format {
  readonly bits: number;
  readonly fractionBits: number;
  /** The exponent of the least normal number. */
  readonly minExponent: number;
  readonly leastNormal: number;
  readonly largest: number;
}

/** To nearest even, to zero, down and up. */
export type Rounding = "rn" | "rz" | "rm" | "rp";

const double = new Float64Array(1);
const doubleWords = new Int32Array(double.buffer);

export function fromWords(low: number, high: number): number {
  doubleWords[0] = low;
  doubleWords[1] = high;
  return double[0];
}

export function highWordOf(value: number): number {
  double[0] = value;
  return doubleWords[1];
}

/** The exponent of a normal double; -1023 for zero and denormals. */
export const exponentOf = (value: number): number => ((highWordOf(value) >>> 20) & 0x7ff) - 1023;

export const isEven = (value: number): boolean => {
  double[0] = value;
  return (doubleWords[0] & 1) === 0;
};

/** Exact from 2^-1074 to 2^1023, which `**` does not promise. */
export function powerOfTwo(exponent: number): number {
  return exponent < -1022 ? powerOfTwo(exponent + 64) / 2 ** 32 / 2 ** 32 : fromWords(0, (exponent + 1023) << 20);
}

export const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);

/** The double next to `value`, on the side that the sign of `direction` gives. */
export function nextDouble(value: number, direction: number): number {
  if (value === 0) return Math.sign(direction) * Number.MIN_VALUE;
  double[0] = value;
  if (value > 0 === direction > 0) {
    if (doubleWords[0]++ === -1) doubleWords[1]++;
  } else if (doubleWords[0]-- === 0) doubleWords[1]--;
  return double[0];
}

function format(exponentBits: number, fractionBits: number): Format {
  const minExponent = 2 - (1 << (exponentBits - 1));
  return {
    bits: 1 + exponentBits + fractionBits,
    fractionBits,
    minExponent,
    leastNormal: powerOfTwo(minExponent),
    largest: (2 - powerOfTwo(-fractionBits)) * powerOfTwo(1 - minExponent),
  };
}

export const F16 = format(5, 10);
export const BF16 = format(8, 7);
export const TF32 = format(8, 10);
export const F32 = format(8, 23);
export const F64 = format(11, 52);
export const E5M2 = format(5, 2);
/** Has no infinities: all but one pattern of its top binade are numbers. */
export const E4M3: Format = { ...format(4, 3), largest: 448 };

export function roundToInteger(value: number, rounding: Rounding): number {
  if (rounding === "rz") return Math.trunc(value);
  if (rounding === "rm") return Math.floor(value);
  if (rounding === "rp") return Math.ceil(value);
  const size = Math.abs(value);
  const nearest = Math.round(size);
  const isOddTie = nearest - size === 0.5 && nearest % 2 === 1;
  return Math.sign(value) * (isOddTie ? nearest - 1 : nearest);
}

/** Whether `rounding` takes an inexact number of this sign towards zero. */
export const truncates = (rounding: Rounding, negative: boolean): boolean =>
  rounding === "rz" || rounding === (negative ? "rp" : "rm");

/** What a finite result beyond the format's range becomes. */
export function overflowed(target: Format, rounding: Rounding, negative: boolean): number {
  const size = truncates(rounding, negative) ? target.largest : Infinity;
  return negative ? -size : size;
}

export function roundTo(target: Format, value: number, rounding: Rounding): number {
  if (target.bits === 32 && rounding === "rn" && Math.abs(value) >= target.leastNormal) return Math.fround(value);
  if (target === F64 || !Number.isFinite(value)) return value;
  const step = powerOfTwo(Math.max(exponentOf(value), target.minExponent) - target.fractionBits);
  const rounded = roundToInteger(value / step, rounding) * step;
  return Math.abs(rounded) > target.largest ? overflowed(target, rounding, value < 0) : rounded;
}

/** `.ftz` judges a result by rounding it as if the exponent had no lower limit. */
export const withoutUnderflow = (source: Format): Format => ({ ...source, minExponent: source.minExponent - 1 });

export const flushed = (source: Format, value: number): number =>
  Math.abs(value) < source.leastNormal ? value * 0 : value;

/** The value of the low bits of `pattern`, in a format of at most 32 bits. */
export function decodeFloat(source: Format, pattern: number): number {
  const { bits, fractionBits, minExponent } = source;
  const magnitude = pattern & (-1 >>> (33 - bits));
  const scale = magnitude >>> fractionBits;
  const fraction = magnitude & ((1 << fractionBits) - 1);
  let size =
    (scale ? fraction + (1 << fractionBits) : fraction * 2) * powerOfTwo(scale - 1 + minExponent - fractionBits);
  if (size > source.largest) size = fraction ? NaN : Infinity;
  return (pattern >>> (bits - 1)) & 1 ? -size : size;
}

/** The pattern of a value that the format holds. NaN is all ones but the sign, as NVIDIA's hardware writes it. */
export function encodeFloat(target: Format, value: number): number {
  const { bits, fractionBits, minExponent } = target;
  const allOnes = -1 >>> (33 - bits);
  if (Number.isNaN(value)) return allOnes;
  const sign = isNegative(value) ? 1 << (bits - 1) : 0;
  if (!Number.isFinite(value)) return sign | ((allOnes >>> fractionBits) << fractionBits);
  const exponent = Math.max(exponentOf(value), minExponent);
  return sign | (((exponent - minExponent) << fractionBits) + Math.abs(value) * powerOfTwo(fractionBits - exponent));
}
