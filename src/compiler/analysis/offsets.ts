/**
 * Which numbers can make an offset large enough to lead from one array to another. Allocations lie 2^32 bytes apart,
 * so masks, remainders and long shifts cannot, while sums and products can.
 */
import { intrinsics } from "../ir/intrinsics.ts";
import { bigintOf, calls, numberOf, type Op, type Value } from "../ir/ir.ts";
import type { ArgumentInteger, OffsetTerm } from "../plan.ts";

/** A shift by this much moves bits between an address's words. */
export const LONG_SHIFT = 24;
/** A 32-bit product with a larger constant is a hash, which is meant to wrap. */
const MAX_NARROW_FACTOR = 2 ** 16;
/** How far below `x - x / n * n` the second `x` can lie, once a compiler has turned the division into a product. */
const REMAINDER_DEPTH = 7;
/** A larger constant is a compiler's way to subtract, in a sum that is then scaled until it wraps. */
const MAX_CONSTANT_OFFSET = 2 ** 44;
const MAX_FACTORS = 3;
const MAX_PRODUCTS = 64;

const absoluteValueOf = (value: Value): number | undefined => {
  const bits = bigintOf(value);
  return bits === undefined ? undefined : Math.abs(Number(BigInt.asIntN(value.type === "u64" ? 64 : 32, bits)));
};

const dividing: ReadonlySet<Op> = new Set<Op>(["call", "mulhi", "udiv", "sdiv", "shr", "sar"]);
const spreadingSigns: ReadonlySet<Op> = new Set<Op>(["sext", "sar", "sub", "not", "select"]);

function isQuotientOf(value: Value, dividend: Value, depth: number): boolean {
  if (dividing.has(value.op) && value.args[0] === dividend) return true;
  return depth > 0 && value.args.some((arg) => isQuotientOf(arg, dividend, depth - 1));
}

const isRemainder = (x: Value, y: Value): boolean => y.op === "mul" && isQuotientOf(y, x, REMAINDER_DEPTH);

/** It may have its high bits set, as `-16` and `-(a < b)` do. */
const isWideMask = (value: Value): boolean =>
  value.op === "const" ? BigInt(value.data) >> 32n !== 0n : spreadingSigns.has(value.op);

/** The operands that the result grows with. */
export function scalingOperands(value: Value): readonly Value[] {
  const { args } = value;
  const [x, y] = args;
  const isWide = value.type === "u64";
  switch (value.op) {
    case "add":
    case "sub":
      return isRemainder(x, y) || isRemainder(y, x) ? [] : args;
    case "phi":
    case "pack":
    case "lo":
    case "zext":
    case "sext":
    case "not":
      return args;
    case "select":
      return args.slice(1);
    case "mul":
    case "shl":
      if (!isWide && constantFactor(value) > MAX_NARROW_FACTOR) return [];
      return value.op === "mul" ? args : [x];
    case "shr":
    case "sar":
      return isWide && (numberOf(y) ?? 0) < LONG_SHIFT ? [x] : [];
    case "or":
    case "xor":
      return isWide ? args : [];
    case "and":
      return isWide ? args.filter((_, index) => isWideMask(args[1 - index])) : [];
    case "call":
      return calls(value, intrinsics.wide_udiv, intrinsics.wide_sdiv) ? [x] : [];
    default:
      return [];
  }
}

function constantFactor({ op, args }: Value): number {
  if (op === "mul") return absoluteValueOf(args[1]) ?? 1;
  if (op === "shl") return 2 ** (numberOf(args[1]) ?? 0);
  return op === "shr" || op === "sar" ? 2 ** -(numberOf(args[1]) ?? 0) : 1;
}

export const argumentOffsetOf = (value: Value): number | undefined =>
  value.op === "word" && value.data.kind === "argument" ? value.data.offset : undefined;

/** By their factors. */
type Terms = ReadonlyMap<string, OffsetTerm>;

const NO_TERMS: Terms = new Map();

const keyOf = (factors: readonly ArgumentInteger[]): string =>
  factors.map(({ offset, bytes }) => `${offset}:${bytes}`).join();

const termsOf = (terms: readonly OffsetTerm[]): Terms => new Map(terms.map((term) => [keyOf(term.factors), term]));

function merge(first: Terms, second: Terms): Terms {
  if (first.size === 0 || first === second) return second;
  let merged: Map<string, OffsetTerm> | undefined;
  for (const [key, term] of second) {
    if (term.scale <= (first.get(key)?.scale ?? 0)) continue;
    merged ??= new Map(first);
    merged.set(key, term);
  }
  return merged ?? first;
}

const scaled = (terms: Terms, factor: number): Terms =>
  factor === 1 || terms.size === 0
    ? terms
    : new Map([...terms].map(([key, { scale, factors }]) => [key, { scale: scale * factor, factors }]));

/** The term with no factors, for a constant that is added in 64 bits. */
function withConstant({ op, type, args }: Value, terms: Terms): Terms {
  // Narrowing takes away the high bits that a compiler's constant may have.
  if (op === "lo" && terms.has("")) return termsOf([...terms.values()].filter(({ factors }) => factors.length > 0));
  const scale = type === "u64" && (op === "add" || op === "sub") ? (absoluteValueOf(args[1]) ?? 0) : 0;
  return scale > 0 && scale < MAX_CONSTANT_OFFSET ? merge(terms, termsOf([{ scale, factors: [] }])) : terms;
}

function products(first: Terms, second: Terms): Terms {
  if (first.size * second.size > MAX_PRODUCTS) return NO_TERMS;
  const all = [...first.values()].flatMap((x) =>
    [...second.values()].map((y) => ({
      scale: x.scale * y.scale,
      factors: [...x.factors, ...y.factors].sort((a, b) => a.offset - b.offset),
    })),
  );
  return termsOf(all.filter(({ factors }) => factors.length <= MAX_FACTORS));
}

/**
 * The constants and products of integer arguments that are added into `addresses`, and the pointer arguments that they start from.
 * `values` holds all that the addresses depend on, in the graph's order.
 */
export function findOffsetTerms(
  values: readonly Value[],
  addresses: readonly Value[],
  pointerOffsets: ReadonlySet<number>,
): { terms: OffsetTerm[]; pointers: number[] } {
  const found = new Map<Value, Terms>();
  const pointers = new Set<number>();
  const argument = (offset: number, bytes: 4 | 8): Terms => termsOf([{ scale: 1, factors: [{ offset, bytes }] }]);
  const of = (value: Value): Terms => {
    const offset = argumentOffsetOf(value);
    if (offset !== undefined && !found.has(value)) found.set(value, argument(offset, 4));
    return found.get(value) ?? NO_TERMS;
  };
  const ofPack = ([low, high]: readonly Value[]): Terms => {
    const offset = (argumentOffsetOf(high) ?? Number.NaN) - 4;
    const isWhole = argumentOffsetOf(low) === offset;
    if (!pointerOffsets.has(offset)) return isWhole ? argument(offset, 8) : merge(of(low), scaled(of(high), 2 ** 32));
    if (isWhole) pointers.add(offset);
    return NO_TERMS;
  };

  // The second round carries each loop's step to its header. More would multiply by a loop's factor again and again.
  const hasPhis = values.some(({ op }) => op === "phi");
  for (const isFirstRound of hasPhis ? [true, false] : [true]) {
    for (const value of values) {
      const operands = scalingOperands(value).map(of);
      let terms = value.op === "pack" ? ofPack(value.args) : withConstant(value, operands.reduce(merge, NO_TERMS));
      if (isFirstRound && value.op === "mul" && operands.length === 2)
        terms = merge(terms, products(operands[0], operands[1]));
      if (terms.size > 0) found.set(value, merge(of(value), scaled(terms, constantFactor(value))));
    }
  }
  return { terms: [...addresses.map(of).reduce(merge, NO_TERMS).values()], pointers: [...pointers] };
}
