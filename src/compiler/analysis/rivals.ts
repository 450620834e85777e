/** Which writes by other threads can change what a read gives. Needs resolved addresses. */
import { closure } from "../ir/cfg.ts";
import type { Graph } from "../ir/graph.ts";
import {
  type AtomicKind,
  type Block,
  bigintOf,
  isAccess,
  isPure,
  type MemoryAccess,
  type Op,
  type Value,
  type ValueOf,
} from "../ir/ir.ts";
import type { Region } from "../ir/regions.ts";
import { valuesWhere } from "../ir/rewrite.ts";
import { mayOverlap } from "./overlap.ts";

export const isWrite = (value: Value): value is ValueOf<"store" | "atomic"> =>
  value.op === "store" || value.op === "atomic";
export const isRead = (value: Value): value is ValueOf<"load" | "atomic"> =>
  value.op === "load" || value.op === "atomic";

const isOnlyIn = ({ data }: MemoryAccess, space: Region["kind"]): boolean =>
  data.regions?.every(({ kind }) => kind === space) === true;

/** All threads of the grid have the same value, at all times. */
function isFixed(value: Value, depth = 4): boolean {
  if (!value.block) return value.op === "const" || value.op === "word";
  return depth > 0 && isPure(value.op) && value.args.every((arg) => isFixed(arg, depth - 1));
}

const summing: ReadonlySet<Op> = new Set<Op>(["add", "zext", "sext", "window"]);

/** An address as terms that all threads share, plus `offset`, plus some multiple of `stride`. */
function fieldOf({ args: [address] }: MemoryAccess): { shared: string; offset: number; stride: number } {
  const shared: number[] = [];
  let [offset, zeros] = [0, 30];
  const terms = [address];
  for (const term of terms) {
    const bits = bigintOf(term);
    if (bits !== undefined) offset += Number(BigInt.asUintN(30, bits));
    else if (summing.has(term.op) && terms.length < 32) terms.push(...term.args);
    else if (isFixed(term)) shared.push(term.id);
    else zeros = Math.min(zeros, term.lowZeros);
  }
  return { shared: shared.sort().join(), offset, stride: 2 ** zeros };
}

/** Tells apart the fields of an array of records too, such as a table's keys and values. */
export function mayAlias(a: MemoryAccess, b: MemoryAccess): boolean {
  if ((a.data.traced && b.data.traced && a.data.traced !== b.data.traced) || !mayOverlap(a, b)) return false;
  const [first, second] = [fieldOf(a), fieldOf(b)];
  if (first.shared !== second.shared) return true;
  const stride = Math.min(first.stride, second.stride);
  const gap = (second.offset - first.offset) & (stride - 1);
  return gap < a.data.bytes || stride - gap < b.data.bytes;
}

/** What other threads can do to the cell that a read looks at. */
export type Rivalry =
  /** Nothing. */
  | { readonly kind: "none" }
  /** They take the same step as this read, so they only bring it sooner to where it would get alone. */
  | { readonly kind: "counter" }
  /** They swap `vacant` for something else, which then stays. */
  | { readonly kind: "claim"; readonly vacant: Value }
  | { readonly kind: "open" };

const countingKinds: readonly AtomicKind[] = ["add", "increment", "decrement"];

export class Rivals {
  readonly #writes: readonly MemoryAccess[];
  /** The accesses that may come before the block's first barrier, and those that may come after it. */
  readonly #early = new Set<Value>();
  readonly #late = new Set<Value>();
  readonly #known = new Map<Value, Rivalry>();

  constructor(graph: Graph) {
    this.#writes = valuesWhere(graph, isWrite);
    const barrierIn = (block: Block): number => block.values.findIndex(({ op }) => op === "barrier");
    const successors = (block: Block): Block[] => block.successors;
    const early = closure([graph.entry], (block) => (barrierIn(block) < 0 ? block.successors : []));
    const late = closure(graph.blocks.filter((block) => barrierIn(block) >= 0).flatMap(successors), successors);
    for (const block of graph.blocks) {
      const barrier = barrierIn(block);
      block.values.forEach((value, index) => {
        if (!isAccess(value)) return;
        const follows = barrier >= 0 && index > barrier;
        if (early.has(block) && !follows) this.#early.add(value);
        if (late.has(block) || follows) this.#late.add(value);
      });
    }
  }

  writesTo(access: MemoryAccess): MemoryAccess[] {
    return this.#writes.filter((write) => mayAlias(access, write));
  }

  of(read: MemoryAccess): Rivalry {
    const rivalry = this.#known.get(read) ?? this.#classify(read);
    this.#known.set(read, rivalry);
    return rivalry;
  }

  #classify(read: MemoryAccess): Rivalry {
    if (isOnlyIn(read, "local")) return { kind: "none" };
    const initialises = (write: MemoryAccess): boolean =>
      isOnlyIn(write, "shared") && !this.#late.has(write) && !this.#early.has(read);
    const rivals = this.writesTo(read).filter((write) => !initialises(write));
    if (rivals.length === 0) return { kind: "none" };
    const operand = rivals[0].args[1];
    const allAre = (kind: AtomicKind): boolean =>
      isFixed(operand) &&
      rivals.every(
        (write) =>
          write.op === "atomic" &&
          write.data.kind === kind &&
          write.data.bytes === read.data.bytes &&
          write.args[1] === operand,
      );
    if (allAre("compareExchange")) return { kind: "claim", vacant: operand };
    const counts = bigintOf(operand) !== 0n && countingKinds.some(allAre);
    return { kind: read.op === "atomic" && counts ? "counter" : "open" };
  }
}
