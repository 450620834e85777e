/** What can be done to the bit patterns of floats with a few integer operations. */
import type { Builder } from "../ir/builder.ts";
import { F64, type Format, type Relation } from "../ir/formats.ts";
import type { Value } from "../ir/ir.ts";
import { extreme } from "./integers.ts";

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
function orderKey(b: Builder, f: Format, x: Value): Value {
  return b.select(isNegative(b, f, x), b.sub(f.sign, x), x);
}

export const areUnordered = (b: Builder, f: Format, [x, y]: Value[]): Value => b.or(isNan(b, f, x), isNan(b, f, y));

const signedRelations = { eq: "eq", ne: "ne", lt: "slt", le: "sle" } as const;

export function compareBits(b: Builder, f: Format, relation: Relation, operands: Value[]): Value {
  const [x, y] = operands.map((bits) => orderKey(b, f, bits));
  return b.and(b[signedRelations[relation]](x, y), b.not(areUnordered(b, f, operands)));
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
