/**
 * Which memory a 64-bit address can point into. It rests on one fact: a number that owes nothing to any address cannot
 * lead from one array to another. So a pointer keeps its roots when it is combined with such a number, and whatever
 * else is computed from addresses is marked as a distance, which may lead anywhere.
 */
import { FIRST_ALLOCATION_ID } from "../../ptx/addresses.ts";
import { closure } from "../ir/cfg.ts";
import type { Graph } from "../ir/graph.ts";
import { bigintOf, numberOf, type Value } from "../ir/ir.ts";
import { forEachValue, valuesWhere } from "../ir/rewrite.ts";
import type { Variant } from "../plan.ts";
import { argumentOffsetOf, LONG_SHIFT, scalingOperands } from "./offsets.ts";

/** Sets of roots are bit masks; allocation `n` of the variant is bit `n` past these. */
export const roots = {
  shared: 1n,
  local: 2n,
  param: 4n,
  /** Came from memory, so it may point anywhere. */
  anywhere: 8n,
  /** An argument that the launch found to be no pointer. */
  invalid: 16n,
  /** On some path it is a computed number with no root. Added to a pointer, it is an index. */
  bare: 32n,
  /** The pointer is subtracted. */
  negated: 64n,
  /** Made from addresses, yet no pointer: a difference, a product, an exclusive or. */
  distance: 128n,
  /** Grows with a 64-bit number from memory, which may be a distance that someone stored. */
  loaded: 256n,
  /** A part of a number from memory, or of an address. It leads nowhere until it is moved to the high word. */
  loadedPiece: 512n,
  addressPiece: 1024n,
} as const;

const FIRST_ALLOCATION_ROOT = 2048n;

export const allocationRoot = (allocation: number): bigint => FIRST_ALLOCATION_ROOT << BigInt(allocation);

export const allocationRoots = -FIRST_ALLOCATION_ROOT;

const { anywhere, invalid, bare, negated, distance, loaded, loadedPiece, addressPiece } = roots;
/** Every allocation and window. */
const KNOWN = allocationRoots | roots.shared | roots.local | roots.param;
const MARKS = distance | loaded | loadedPiece | addressPiece;
/** A literal whose high word is larger than this is no address. */
const MAX_LITERAL_ID = 1n << 24n;

export const isUntraced = (set: bigint): boolean => (set & (anywhere | bare | negated | distance)) !== 0n;

/** What is left when a value is narrowed, and can no longer span two arrays. */
const asPiece = (set: bigint): bigint =>
  bare |
  (set & (distance | loadedPiece | addressPiece)) |
  (set & KNOWN ? addressPiece : 0n) |
  (set & (anywhere | loaded) ? loadedPiece : 0n);

/** What is left when it is scaled. */
const asScaled = (set: bigint): bigint =>
  bare | (set & MARKS) | (set & KNOWN ? distance : 0n) | (set & anywhere ? loaded : 0n);

/** What pieces become when they reach the high word. */
const widened = (set: bigint): bigint => set | (set & addressPiece ? distance : 0n) | (set & loadedPiece ? loaded : 0n);

const negate = (set: bigint): bigint => (set & KNOWN ? set ^ negated : set);

/** The roots of a sum or a bitwise combination. Only in a sum do a pointer and its negation cancel. */
function combine(x: bigint, y: bigint, isSum: boolean): bigint {
  const both = x | y;
  const [known, other] = [x & KNOWN, y & KNOWN];
  if (known && other) {
    const isOneArray = known === other && (known & (known - 1n)) === 0n && !(both & anywhere);
    return isSum && isOneArray && (x ^ y) & negated ? bare | (both & MARKS) : both | distance;
  }
  if (both & anywhere && both & negated) return both | distance;
  const base = [x, y].find((set) => set & (KNOWN | anywhere)) ?? [x, y].find((set) => set & invalid);
  return base === undefined ? both : (both & ~bare) | (base & bare);
}

const isNarrow = (value: Value): boolean => value.op === "zext" || (bigintOf(value) ?? -1n) >> 32n === 0n;

/** An access's result owes nothing to its address, nor a choice to its condition. */
const sourcesOf = ({ op, type, args }: Value): readonly Value[] =>
  op === "load" || op === "atomic" || type === "bool" ? [] : args;

/** The roots of some values, and of all that they are computed from. */
export class Provenance {
  /** In the graph's order. */
  readonly values: Value[] = [];
  readonly #highWords: ReadonlyMap<number | undefined, bigint>;
  readonly #inMemory: bigint;
  readonly #found = new Map<Value, bigint>();

  constructor(graph: Graph, variant: Variant, results: readonly Value[], memoryHoldsDistances = false) {
    this.#highWords = new Map(
      variant.pointers.map(({ offset, allocation }) => [offset + 4, allocationRoot(allocation)]),
    );
    this.#inMemory = memoryHoldsDistances ? distance : 0n;
    const wanted = closure(results, sourcesOf);
    forEachValue(graph, (value) => {
      if (wanted.has(value)) this.values.push(value);
    });
    for (let changed = true; changed; ) {
      changed = false;
      for (const value of this.values) {
        const before = this.#found.get(value) ?? 0n;
        const set = before | this.#transfer(value);
        if (set === before) continue;
        this.#found.set(value, set);
        changed = true;
      }
    }
  }

  readonly of = (value: Value): bigint => {
    if (value.block) return this.#found.get(value) ?? 0n;
    if (value.op === "const") {
      const id = value.type === "u64" ? BigInt(value.data) >> 32n : 0n;
      return id >= FIRST_ALLOCATION_ID && id < MAX_LITERAL_ID ? bare : 0n;
    }
    const offset = argumentOffsetOf(value);
    return offset === undefined ? bare : (this.#highWords.get(offset) ?? invalid);
  };

  #transfer(value: Value): bigint {
    const { of } = this;
    const [x, y, z] = value.args;
    const isWide = value.type === "u64";
    switch (value.op) {
      case "phi":
        return this.#union(value.args);
      case "select":
        return of(y) | of(z);
      case "window":
        return roots[value.data];
      case "hi":
        return of(x);
      // The low word of a pointer is a plain offset.
      case "lo":
        return asPiece(of(x) & ~KNOWN);
      case "pack": {
        const [low, high] = [asPiece(of(x)), widened(of(y))];
        if (high & (KNOWN | anywhere | invalid)) return high | (low & addressPiece);
        return low | high | (high & loaded ? anywhere : 0n);
      }
      case "load":
      case "atomic":
      case "effect":
        return (isWide ? anywhere : bare | loadedPiece) | this.#inMemory;
      default:
        return isWide ? this.#wide(value) : asPiece(this.#union(sourcesOf(value)));
    }
  }

  #wide(value: Value): bigint {
    const { of } = this;
    const [x, y] = value.args;
    switch (value.op) {
      case "not":
        return negate(of(x));
      case "add":
      case "sub": {
        const sum = combine(of(x), value.op === "add" ? of(y) : negate(of(y)), true);
        return sum & (anywhere | loaded) && scalingOperands(value).length === 0 ? asPiece(sum) : sum;
      }
      case "or":
      case "xor": {
        const set = combine(of(x), of(y), false);
        return of(x) & of(y) & (loadedPiece | addressPiece) ? widened(set) : set;
      }
      case "and": {
        const set = combine(of(x), of(y), false);
        if (isNarrow(x) || isNarrow(y)) return asPiece(set & ~KNOWN);
        return set & KNOWN || scalingOperands(value).length > 0 ? set : asPiece(set);
      }
      case "mul":
        return asScaled(of(x) | of(y));
      case "shl":
        return (numberOf(y) ?? LONG_SHIFT) < LONG_SHIFT ? asScaled(of(x)) : widened(asScaled(of(x)));
      case "zext":
      case "sext":
        return asPiece(of(x));
      default: {
        const all = this.#union(value.args);
        const isHighWord = (value.op === "shr" || value.op === "sar") && numberOf(y) === 32;
        const narrowed = asPiece(all) | (all & KNOWN && !isHighWord ? distance : 0n);
        return narrowed | asScaled(this.#union(scalingOperands(value)));
      }
    }
  }

  #union(values: readonly Value[]): bigint {
    return values.reduce((set, value) => set | this.of(value), 0n);
  }
}

export interface Escapes {
  /** The allocations whose address may be left in memory, whole or in pieces, where a later launch could follow it. */
  readonly allocations: readonly number[];
  /** The kernel may store a distance, so that anything it loads may be one. */
  readonly storesDistances: boolean;
}

export function findEscapes(graph: Graph, variant: Variant): Escapes {
  const stored = valuesWhere(graph, ({ op }) => op === "store" || op === "atomic").flatMap(({ args }) => args.slice(1));
  const opensParameters = valuesWhere(graph, ({ op, data }) => op === "window" && data === "param").length > 0;
  const readsParameters = (value: Value): boolean =>
    value.op === "load" && (value.data.space === "param" || (value.data.space === "generic" && opensParameters));
  const escapingFrom = (sources: ReadonlySet<Value>): number[] => {
    const offsets = new Set([...sources].map(argumentOffsetOf));
    const copiesParameters = [...sources].some(readsParameters);
    return variant.pointers
      .filter(({ offset }) => copiesParameters || offsets.has(offset + 4))
      .map(({ allocation }) => allocation);
  };

  // Most kernels store nothing that depends on a pointer, which is quicker to see.
  if (escapingFrom(closure(stored, sourcesOf)).length === 0) return { allocations: [], storesDistances: false };
  const { of } = new Provenance(graph, variant, stored);
  const mayHoldAddress = (value: Value): boolean => (of(value) & (KNOWN | anywhere | MARKS)) !== 0n;
  return {
    allocations: escapingFrom(closure(stored, (value) => (mayHoldAddress(value) ? sourcesOf(value) : []))),
    storesDistances: stored.some((value) => of(value) & (distance | negated)),
  };
}
