/** What else a kernel does to the cells that an atomic works on. Needs resolved addresses. */
import { closure } from "../ir/cfg.ts";
import type { Graph } from "../ir/graph.ts";
import { isAccess, isPure, type MemoryAccess, type Value, type ValueOf } from "../ir/ir.ts";
import { isGlobal, type Region } from "../ir/regions.ts";
import { forEachValue, valuesWhere } from "../ir/rewrite.ts";
import { mayOverlap } from "./overlap.ts";

type Atomic = ValueOf<"atomic">;

const MAX_DEPTH = 8;
/** Below this a count wraps so often that a compare-and-swap is quicker. */
const LEAST_COUNTER_LIMIT = 64;

/** Every thread of the launch has the same one. */
export const isLaunchConstant = ({ op, args }: Value, depth = MAX_DEPTH): boolean =>
  isPure(op) &&
  op !== "threadIndex" &&
  op !== "blockIndex" &&
  op !== "texture" &&
  args.every((arg) => depth > 0 && isLaunchConstant(arg, depth - 1));

/** It answers for the graph as it was when this was made. */
export class AtomicCells {
  readonly #used = new Set<Value>();
  readonly #whollyUsed = new Set<Value>();
  /** Atomics and ordered accesses of one width that a chain of overlaps links. They must agree on how to share a cell. */
  readonly #peers = new Map<Value, readonly MemoryAccess[]>();
  readonly #counters = new Set<Value>();
  readonly #wideRegions = new Set<Region>();
  readonly #glances = new Set<Value>();

  constructor(graph: Graph) {
    const accesses = valuesWhere(graph, isAccess);
    const atomics = accesses.filter((access) => access.op === "atomic");
    if (atomics.length === 0) return;
    forEachValue(graph, ({ op, args }) => {
      for (const arg of args) {
        if (arg.op === "atomic") this.#used.add(arg);
        if (arg.op === "atomic" && op !== "lo") this.#whollyUsed.add(arg);
      }
    });
    for (const { condition } of graph.blocks) if (condition) this.#used.add(condition);

    const watchers = accesses.filter(({ op, data }) => op === "atomic" || data.order);
    const overlapping = (access: MemoryAccess): MemoryAccess[] =>
      watchers.filter((other) => other.data.bytes === access.data.bytes && mayOverlap(access, other));
    for (const atomic of atomics) {
      if (this.#peers.has(atomic)) continue;
      const peers = [...closure<MemoryAccess>([atomic], overlapping)];
      const areCounts = peers.every((peer) => countsLike(atomic, peer));
      for (const peer of peers) {
        this.#peers.set(peer, peers);
        if (areCounts) this.#counters.add(peer);
      }
    }

    const wide = atomics.filter(({ data }) => data.bytes === 8);
    for (const { data } of wide) for (const region of data.regions ?? []) this.#wideRegions.add(region);
    const changers = wide.filter((atomic) => !isSum(atomic));
    for (const load of accesses)
      if (load.op === "load" && load.data.bytes === 8 && changers.some((atomic) => precedes(load, atomic)))
        this.#glances.add(load);
  }

  #everyPeer(atomic: Atomic, test: (peer: Atomic) => boolean): boolean {
    return this.#peers.get(atomic)?.every((peer) => peer.op === "atomic" && test(peer)) === true;
  }

  isUsed(atomic: Atomic): boolean {
    return this.#used.has(atomic);
  }

  /** Only atomics of its kind work on the cell. */
  isAlone(atomic: Atomic): boolean {
    return this.#everyPeer(atomic, ({ data }) => data.kind === atomic.data.kind);
  }

  /** It is alone, and no thread looks at a result, or with `high` at a result's high word. */
  isUnseen(atomic: Atomic, part?: "high"): boolean {
    const seen = part ? this.#whollyUsed : this.#used;
    // A sum of integers beside one of floats is another field of the same records.
    const isAlike = (peer: Atomic): boolean => peer.data.kind === atomic.data.kind || (isSum(peer) && isSum(atomic));
    return this.#everyPeer(atomic, (peer) => isAlike(peer) && !seen.has(peer));
  }

  /** It is alone in global memory, and either an integer sum or a count that all threads make in one cell with one limit. */
  isCounter(atomic: Atomic): boolean {
    return this.#counters.has(atomic);
  }

  hasWideAtomics(region: Region): boolean {
    return this.#wideRegions.has(region);
  }

  /** A plain read that decides whether to try a 64-bit atomic. CUDA reads it whole, and programs count on that. */
  isGlance(load: Value): boolean {
    return this.#glances.has(load);
  }
}

const isSum = ({ data }: Atomic): boolean => data.kind === "add" || data.kind === "floatAdd";

function countsLike(model: Atomic, access: MemoryAccess): boolean {
  const { kind } = model.data;
  if (access.op !== "atomic" || access.data.kind !== kind || !access.data.regions?.every(isGlobal)) return false;
  if (kind !== "increment" && kind !== "decrement") return kind === "add";
  return (
    access.args[1] === model.args[1] &&
    model.args[1].max >= LEAST_COUNTER_LIMIT &&
    access.args.every((arg) => isLaunchConstant(arg))
  );
}

function precedes(load: MemoryAccess, atomic: Atomic): boolean {
  if (load.args[0] === atomic.args[0]) return true;
  const isOneArray = atomic.data.regions?.every(({ kind }) => kind === "allocation") === true;
  return isOneArray && atomic.data.kind === "compareExchange" && mayOverlap(load, atomic);
}
