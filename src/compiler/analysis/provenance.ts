/**
 * Which memory a 64-bit address can point into. A pointer's roots pass through sums, masks, selects and phis; scaling
 * ends them, as only an index is scaled. The high word of a pointer carries its roots too.
 */
import { closure } from "../ir/cfg.ts";
import type { Value } from "../ir/ir.ts";
import { forEachValue } from "../ir/rewrite.ts";
import type { Kernel } from "../kernel.ts";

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
} as const;

export const allocationRoot = (allocation: number): bigint => 64n << BigInt(allocation);

const isBased = (set: bigint): boolean => set !== 0n && (set & roots.bare) === 0n;

export function findProvenance({ graph, variant }: Kernel): (value: Value) => bigint {
  const highWords = new Map(variant.pointers.map(({ offset, allocation }) => [offset + 4, allocationRoot(allocation)]));
  const found = new Map<Value, bigint>();
  const of = (value: Value): bigint => {
    if (value.op === "const") return 0n;
    if (value.op === "word" && value.data.kind === "argument") return highWords.get(value.data.offset) ?? roots.invalid;
    return carries(value) ? (found.get(value) ?? 0n) : roots.bare;
  };

  const transfer = (value: Value): bigint => {
    const [x, y, z] = value.args;
    switch (value.op) {
      case "phi":
        return value.args.reduce((set, arg) => set | of(arg), 0n);
      case "select":
        return of(y) | of(z);
      case "add":
      case "sub":
      case "and":
      case "or":
      case "xor":
        return isBased(of(x)) || isBased(of(y)) ? (of(x) | of(y)) & ~roots.bare : of(x) | of(y);
      case "hi":
      case "not":
        return of(x);
      case "pack":
        return y.op === "const" ? roots.bare : of(y) & roots.bare ? roots.anywhere : of(y);
      case "window":
        return roots[value.data];
      case "load":
      case "atomic":
      case "collective":
      case "effect":
        return roots.anywhere;
      default:
        return roots.bare;
    }
  };

  const carriers: Value[] = [];
  forEachValue(graph, (value) => {
    if (carries(value)) carriers.push(value);
  });
  for (let changed = true; changed; ) {
    changed = false;
    for (const value of carriers) {
      const set = of(value) | transfer(value);
      changed ||= set !== of(value);
      found.set(value, set);
    }
  }
  return of;
}

const carries = ({ type, op }: Value): boolean =>
  type === "u64" || (type === "u32" && (op === "hi" || op === "phi" || op === "select"));

/** The allocations whose address may be left in memory, where a later launch could follow it. */
export function findEscapes({ graph, variant }: Kernel): number[] {
  const stored: Value[] = [];
  forEachValue(graph, (value) => {
    if (value.op === "store" || value.op === "atomic") stored.push(...value.args.slice(1));
  });
  const sources = closure(stored, ({ op, type, args }) =>
    op === "load" || op === "atomic" || op === "lo" || type === "bool" ? [] : args,
  );
  const offsets = new Set<number>();
  let copiesParameters = false;
  for (const value of sources) {
    if (value.op === "word" && value.data.kind === "argument") offsets.add(value.data.offset);
    copiesParameters ||= value.op === "load" && value.data.regions?.some(({ kind }) => kind === "param") === true;
  }
  return variant.pointers
    .filter(({ offset }) => copiesParameters || offsets.has(offset + 4))
    .map(({ allocation }) => allocation);
}
