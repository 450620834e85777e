/** Chooses the routine that does each atomic, from what else the kernel does to the same cells. */
import { AtomicCells, isLaunchConstant } from "../../analysis/atomic-cells.ts";
import type { Compilation } from "../../compilation.ts";
import { byteInWord } from "../../idioms/indices.ts";
import { nativeAtomics } from "../../ir/array-routines.ts";
import type { Builder } from "../../ir/builder.ts";
import type { ArrayOperation, ArrayRoutine, Callee, LaneSums } from "../../ir/callee.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { type AtomicKind, type MemoryAccess, numberOf, type Value, type ValueOf } from "../../ir/ir.ts";
import { isGlobal, type MemoryArray } from "../../ir/regions.ts";
import { countUses } from "../../ir/rewrite.ts";

type Atomic = ValueOf<"atomic">;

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

const laneSums = {
  count: { total: intrinsics.lanes_total, before: intrinsics.lanes_before },
  single: { total: intrinsics.lanes_total_f32, before: intrinsics.lanes_before_f32 },
  wide: { total: intrinsics.lanes_total64, before: intrinsics.lanes_before64 },
  double: {
    total: intrinsics.lanes_total_f64,
    before: intrinsics.lanes_before_f64,
    accepts: intrinsics.lanes_accept_f64,
  },
} satisfies Record<string, LaneSums>;

const extremes: ReadonlySet<AtomicKind> = new Set<AtomicKind>(["umin", "umax", "smin", "smax"]);

export type RoutineCall = readonly [operation: ArrayOperation, ...operands: Value[]];

/** Then an array of `atomic<i32>` has all the minima and maxima that these accesses need. */
export function hasOnlySignedExtremes(accesses: readonly MemoryAccess[]): boolean {
  const kinds = accesses.flatMap(({ op, data }) => (op === "atomic" && data.bytes === 4 ? [data.kind] : []));
  return kinds.some((kind) => kind === "smin" || kind === "smax") && !kinds.includes("umin") && !kinds.includes("umax");
}

/** Then an array of `atomic<vec2u>` can do all that these accesses need. */
export function areBlindWideExtremes(accesses: readonly MemoryAccess[], graph: Graph): boolean {
  const isWideExtreme = ({ op, data }: MemoryAccess): boolean =>
    op === "atomic" && data.bytes === 8 && (data.kind === "umin" || data.kind === "umax");
  const uses = accesses.every(isWideExtreme) ? countUses(graph) : undefined;
  return accesses.every(({ id }) => uses?.[id] === 0);
}

export class AtomicForms {
  readonly #compilation: Compilation;
  readonly #cells: AtomicCells;

  constructor(graph: Graph, compilation: Compilation) {
    this.#compilation = compilation;
    this.#cells = new AtomicCells(graph);
  }

  /** The routine for a 64-bit load or store that other threads must not see by halves, if it is one. */
  keepWhole(b: Builder, access: MemoryAccess, arrays: readonly MemoryArray[]): RoutineCall | undefined {
    const { bytes, order } = access.data;
    const mayTear = ({ region }: MemoryArray): boolean => isGlobal(region) || this.#cells.hasWideAtomics(region);
    if (bytes < 8 || !(order || this.#cells.isGlance(access))) return undefined;
    if (!arrays.every(({ atomic }) => atomic) || !arrays.some(mayTear)) return undefined;
    if (bytes === 16)
      return access.op === "store" ? [{ routine: "store128" }, access.args[1]] : [{ routine: "load128" }];
    return access.op === "store"
      ? [{ routine: "update64", combine: intrinsics.combine64_exchange }, access.args[1], b.u64(0)]
      : [{ routine: "change64", combine: intrinsics.combine64_or }, b.u64(0), b.u64(0)];
  }

  choose(b: Builder, atomic: Atomic, arrays: readonly MemoryArray[]): RoutineCall {
    const { kind, bytes } = atomic.data;
    if (bytes === 8) return this.#onPair(b, atomic, arrays);
    if (bytes === 4) return this.#onWord(b, atomic, arrays);
    const [address, operand, replacement = b.u32(0)] = atomic.args;
    this.#noteLoop(atomic);
    const shift = b.shl(b.and(byteInWord(b, address), 2), 3);
    return [{ routine: "update16", combine: combiners[2][kind] }, shift, operand, replacement];
  }

  #onWord(b: Builder, atomic: Atomic, arrays: readonly MemoryArray[]): RoutineCall {
    const { fastForms, options } = this.#compilation;
    const { kind } = atomic.data;
    const [, operand, replacement] = atomic.args;
    const native = nativeAtomics[kind];
    const combine = combiners[4][kind];
    if (native) return [{ routine: native }, operand];
    if (kind === "compareExchange") return [{ routine: "compare_exchange" }, operand, replacement];
    if (kind === "increment" || kind === "decrement") return this.#wrappingCount(b, atomic);
    if (extremes.has(kind) && arrays.every(({ signed }) => signed))
      return [{ routine: kind === "smin" ? "atomicMin" : "atomicMax" }, operand];

    const isSum = kind === "floatAdd";
    const lanes = isSum && !options.exact ? this.#lanes(atomic, laneSums.single) : undefined;
    if (isSum && fastForms && !options.exact && this.#cells.isUnseen(atomic))
      return [{ routine: "add_f32_unseen", lanes }, operand];
    this.#noteLoop(atomic);
    const exactSum = isSum && options.exact ? intrinsics.atomic_sum_exact_f32 : undefined;
    return [{ routine: "update", combine: exactSum ?? combine, lanes }, operand, b.u32(0)];
  }

  #wrappingCount(b: Builder, atomic: Atomic): RoutineCall {
    const { fastForms } = this.#compilation;
    const { kind } = atomic.data;
    const [, limit] = atomic.args;
    const isUp = kind === "increment";
    const isCounter = this.#hasGate(atomic);
    if (fastForms && numberOf(limit) === 0xffffffff) return [{ routine: "atomicAdd" }, b.u32(isUp ? 1 : -1)];
    if (!isCounter) this.#noteLoop(atomic);
    const lanes = isLaunchConstant(limit) ? this.#lanes(atomic, laneSums.count) : undefined;
    const routine = !isCounter ? "update" : isUp ? "count_up" : "count_down";
    return [{ routine, combine: combiners[4][kind], lanes }, b.u32(1), limit];
  }

  #onPair(b: Builder, atomic: Atomic, arrays: readonly MemoryArray[]): RoutineCall {
    const { fastForms, target, report } = this.#compilation;
    const { kind } = atomic.data;
    const [, operand, replacement = b.u64(0)] = atomic.args;
    const combine = combiners[8][kind];
    if (arrays[0].width === 2) return [{ routine: kind === "umin" ? "atomicStoreMin" : "atomicStoreMax" }, operand];
    const goesByWords = kind === "add" || kind === "and" || kind === "or" || kind === "xor";
    if (fastForms && goesByWords && this.#cells.isUnseen(atomic, "high"))
      return [{ routine: `${kind}64_unseen` }, operand];
    const isSum = kind === "add" || kind === "floatAdd";
    const lanes = isSum ? this.#lanes(atomic, kind === "add" ? laneSums.wide : laneSums.double) : undefined;
    if (this.#hasGate(atomic)) return [{ routine: "count64", combine, lanes }, operand];

    report.note("atomic-loop", atomic.place, "a 64-bit atomic takes a lock");
    const canTrade =
      arrays.every(({ region }) => isGlobal(region)) && !target.workarounds.includes("lockInsteadOfSwap");
    if (fastForms && kind === "floatAdd" && canTrade && this.#cells.isUnseen(atomic))
      return [{ routine: "add_f64_unseen", combine, lanes }, operand];
    const isOneWay = extremes.has(kind) && !this.#cells.isUsed(atomic) && this.#cells.isAlone(atomic);
    const looksFirst: ArrayRoutine = isOneWay ? "extreme64_unseen" : "change64";
    return [{ routine: isSum || !fastForms ? "update64" : looksFirst, combine, lanes }, operand, replacement];
  }

  #hasGate(atomic: Atomic): boolean {
    const { fastForms, target } = this.#compilation;
    return fastForms && !target.workarounds.includes("lockInsteadOfSwap") && this.#cells.isCounter(atomic);
  }

  #lanes(atomic: Atomic, sums: LaneSums): LaneSums | undefined {
    const { fastForms, target } = this.#compilation;
    if (!fastForms || !target.warpSubgroups) return undefined;
    return this.#cells.isUsed(atomic) ? sums : { ...sums, before: undefined };
  }

  #noteLoop({ place }: Atomic): void {
    this.#compilation.report.note("atomic-loop", place, "WGSL lacks this atomic, so it retries a compare-and-swap");
  }
}
