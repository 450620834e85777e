/** Floating-point formats, and what can be done to their bit patterns with a few integer operations. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { ScalarType } from "../../../ptx/types.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ir.ts";
import { extreme } from "./integers.ts";
import { chosen, partOf } from "./operands.ts";

export interface Format {
  readonly exponentBits: number;
  readonly fractionBits: number;
  readonly sign: bigint;
  readonly leastNormal: bigint;
  readonly one: bigint;
  readonly infinity: bigint;
  /** The NaN that NVIDIA hardware makes. */
  readonly nan: bigint;
}

function format(exponentBits: number, fractionBits: number, nan?: bigint): Format {
  const leastNormal = 1n << BigInt(fractionBits);
  const sign = leastNormal << BigInt(exponentBits);
  const [one, infinity] = [sign / 2n - leastNormal, sign - leastNormal];
  return { exponentBits, fractionBits, sign, leastNormal, one, infinity, nan: nan ?? sign - 1n };
}

export const F16 = format(5, 10);
export const BF16 = format(8, 7);
export const F32 = format(8, 23);
export const F64 = format(11, 52, 0xfff8n << 48n);

const formats: Partial<Record<ScalarType, Format>> = { f16: F16, f16x2: F16, bf16: BF16, bf16x2: BF16, f64: F64 };

/** The format of a type that has arithmetic, or of each of its halves. */
export const formatOf = (type: ScalarType): Format => formats[type] ?? F32;

/** As numbered in `rounding.wgsl`. `flushing` is added to one of the others. */
export const Rounding = { nearest: 0, zero: 1, down: 2, up: 3, away: 4, odd: 5, flushing: 8 } as const;

const roundings = { rn: 0, rz: 1, rm: 2, rp: 3, rna: 4 };
const integerRoundings = { rni: 0, rzi: 1, rmi: 2, rpi: 3 };

export const roundingOf = (instruction: Instruction): number => chosen(instruction, roundings) ?? Rounding.nearest;
export const integerRoundingOf = (instruction: Instruction): number | undefined =>
  chosen(instruction, integerRoundings);

/** The bit patterns in a register: two for a packed type, otherwise one. */
export function lanesOf(b: Builder, type: ScalarType, value: Value): Value[] {
  return type.endsWith("x2") ? [0, 1].map((at) => partOf(b, value, at, 16)) : [b.asBits(value)];
}

export const magnitudeOf = (b: Builder, f: Format, x: Value): Value => b.and(x, f.sign - 1n);
export const isNan = (b: Builder, f: Format, x: Value): Value => b.ult(f.infinity, magnitudeOf(b, f, x));
const isNegative = (b: Builder, f: Format, x: Value): Value => b.ule(f.sign, x);

export const withSignOf = (b: Builder, f: Format, x: Value, signed: Value): Value =>
  b.or(magnitudeOf(b, f, x), b.and(signed, f.sign));

/** `.ftz`. */
export const flush = (b: Builder, f: Format, x: Value): Value =>
  b.select(b.eq(b.and(x, f.infinity), 0), b.and(x, f.sign), x);

/** `.sat`. As unsigned numbers, NaNs and all that is negative lie above infinity. */
export const saturate = (b: Builder, f: Format, x: Value): Value =>
  b.select(b.ult(f.infinity, x), 0, extreme(b, "min", x, f.one, false));

/** `.relu`, which lets a NaN through. */
export const rectify = (b: Builder, f: Format, x: Value): Value => b.select(b.ule(b.sub(x, f.sign), f.infinity), 0, x);

/** A signed integer in the order of the numbers, with both zeros equal. */
export function orderKey(b: Builder, f: Format, x: Value): Value {
  return b.select(isNegative(b, f, x), b.sub(f.sign, x), x);
}

/** Puts -0 below +0. Gives the other operand for a NaN, unless NaNs are to `propagate`. */
export function floatExtreme(b: Builder, f: Format, which: "min" | "max", [x, y]: Value[], propagate: boolean): Value {
  const [xNan, yNan] = [isNan(b, f, x), isNan(b, f, y)];
  const xBelow = b.xor(b.ult(x, y), isNegative(b, f, b.or(x, y)));
  const ordered = which === "min" ? b.select(xBelow, x, y) : b.select(xBelow, y, x);
  if (propagate) return b.select(b.or(xNan, yNan), f.nan, ordered);
  const bothNan = f === F64 ? b.or(y, f.leastNormal / 2n) : f.nan;
  return b.select(xNan, b.select(yNan, bothNan, y), b.select(yNan, x, ordered));
}
