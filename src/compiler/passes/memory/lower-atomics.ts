/** Chooses the routine that does each atomic, from what else the kernel does to the same cells. */
import { mayOverlap } from "../../analysis/overlap.ts";
import type { Compilation } from "../../compilation.ts";
import { byteInWord } from "../../idioms/indices.ts";
import { nativeAtomics } from "../../ir/array-routines.ts";
import type { Builder } from "../../ir/builder.ts";
import type { ArrayOperation, Callee } from "../../ir/callee.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { type AtomicKind, isAccess, type MemoryAccess, type Value, type ValueOf } from "../../ir/ir.ts";
import type { Region } from "../../ir/regions.ts";
import { countUses, valuesWhere } from "../../ir/rewrite.ts";

/** By the width of the cell in bytes. */
const combiners: Readonly<Record<number, Partial<Record<AtomicKind, Callee>>>> = {
  2: {
    floatAdd: intrinsics.combine16_float_add,
    bfloatAdd: intrinsics.combine16_bfloat_add,
    compareExchange: intrinsics.combine16_compare_exchange,
  },
  4: {
    smin: intrinsics.combine_smin,
    smax: intrinsics.combine_smax,
    increment: intrinsics.combine_increment,
    decrement: intrinsics.combine_decrement,
    floatAdd: intrinsics.combine_float_add,
    halfPairAdd: intrinsics.atomic_sum_f16x2,
    bfloatPairAdd: intrinsics.atomic_sum_bf16x2,
  },
  8: {
    add: intrinsics.combine64_add,
    and: intrinsics.combine64_and,
    or: intrinsics.combine64_or,
    xor: intrinsics.combine64_xor,
    exchange: intrinsics.combine64_exchange,
    compareExchange: intrinsics.combine64_compare_exchange,
    umin: intrinsics.combine64_umin,
    umax: intrinsics.combine64_umax,
    smin: intrinsics.combine64_smin,
    smax: intrinsics.combine64_smax,
    floatAdd: intrinsics.combine64_float_add,
  },
};

const extremes: ReadonlySet<AtomicKind> = new Set<AtomicKind>(["umin", "umax", "smin", "smax"]);

export type RoutineCall = readonly [operation: ArrayOperation, ...operands: Value[]];

export class AtomicForms {
  readonly #compilation: Compilation;
  readonly #uses: Uint32Array;
  /** Sums into cells that no thread looks at until the adding is over. */
  readonly #unwatched: ReadonlySet<Value>;
  readonly #wideKinds = new Map<Region, Set<AtomicKind>>();

  constructor(graph: Graph, compilation: Compilation) {
    this.#compilation = compilation;
    this.#uses = countUses(graph);
    const accesses = valuesWhere(graph, isAccess);
    const isBlindSum = ({ op, data, id }: MemoryAccess): boolean =>
      op === "atomic" && (data.kind === "add" || data.kind === "floatAdd") && this.#uses[id] === 0;
    const watchers = accesses.filter((access) => (access.op === "atomic" ? !isBlindSum(access) : access.data.order));
    const isWatched = (sum: MemoryAccess): boolean =>
      watchers.some((watcher) => watcher.data.bytes === sum.data.bytes && mayOverlap(sum, watcher));
    this.#unwatched = new Set(accesses.filter((access) => isBlindSum(access) && !isWatched(access)));
    for (const { op, data } of accesses) {
      if (op !== "atomic" || data.bytes !== 8) continue;
      for (const region of data.regions ?? [])
        this.#wideKinds.set(region, (this.#wideKinds.get(region) ?? new Set()).add(data.kind));
    }
  }

  hasWideAtomics(region: Region): boolean {
    return this.#wideKinds.has(region);
  }

  choose(b: Builder, atomic: ValueOf<"atomic">): RoutineCall {
    const { fastForms, options, target, report } = this.#compilation;
    const { kind, bytes, regions = [] } = atomic.data;
    const [address, operand, replacement = b.zero(atomic.type)] = atomic.args;
    const native = nativeAtomics[kind];
    if (bytes === 4 && native) return [{ routine: native }, operand];
    if (bytes === 4 && kind === "compareExchange") return [{ routine: "compare_exchange" }, operand, replacement];

    const isUnwatched = fastForms && this.#unwatched.has(atomic);
    const isSingleSum = bytes === 4 && kind === "floatAdd";
    if (isUnwatched && bytes === 8 && kind === "add") return [{ routine: "add64_unseen" }, operand];
    if (isUnwatched && isSingleSum && !options.exact)
      return [{ routine: target.warpSubgroups ? "add_f32_by_subgroup" : "add_f32_unseen" }, operand];

    const reason =
      bytes === 8 ? "a 64-bit atomic takes a lock" : "WGSL lacks this atomic, so it retries a compare-and-swap";
    report.note("atomic-loop", atomic.place, reason);
    const combine = isSingleSum && options.exact ? intrinsics.atomic_sum_exact_f32 : combiners[bytes][kind];
    if (bytes === 4) return [{ routine: "update", combine }, operand];
    if (bytes === 2)
      return [{ routine: "update16", combine }, b.shl(b.and(byteInWord(b, address), 2), 3), operand, replacement];
    const isOneWay = extremes.has(kind) && regions.every((region) => this.#wideKinds.get(region)?.size === 1);
    const skipsLosers = fastForms && isOneWay && this.#uses[atomic.id] === 0;
    return [{ routine: skipsLosers ? "extreme64_unseen" : "update64", combine }, operand, replacement];
  }
}
