/**
 * Finds the loops that may wait for another thread. Every loop that an atomic or volatile read can steer does, unless
 * it is shown that no other thread can help it on. Needs normalised loops and resolved addresses.
 */

import { exitOf } from "../ir/cfg.ts";
import { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import type { MemoryAccess } from "../ir/ir.ts";
import { type Block, bigintOf, numberOf, synchronises, type Value } from "../ir/ir.ts";
import { valuesWhere } from "../ir/rewrite.ts";
import { countOf } from "./counted-loops.ts";
import { type Loop, LoopForest } from "./loops.ts";
import { isRead, isWrite, mayAlias, Rivals } from "./rivals.ts";
import { runSolo } from "./solo-run.ts";
import { type Slice, Steering, valuesOf } from "./steering.ts";

/** How often a loop whose state keeps changing may repeat before it lets other threads run. A power of two. */
export const PATIENCE = 16;

/** With this many barriers or warp operations, `PATIENCE` iterations would take as many rounds as the least limit. */
const MANY_ROUNDS = 4;

/** A loop that memory may keep from ending. */
export interface Wait {
  readonly loop: Loop;
  /** If not, it reads only what stays as it is, so it needs no turns, and is endless once its state repeats. */
  readonly needsOthers: boolean;
  /** Each iteration passes a block barrier, at which the block's other threads run anyway. */
  readonly hasBarrier: boolean;
  /** One iteration can take so many rounds that the thread must report its progress after each. */
  readonly takesManyRounds: boolean;
  /** The reads that steer it. */
  readonly polls: readonly MemoryAccess[];
  /** All the reads that bear on when it ends. */
  readonly awaited: readonly MemoryAccess[];
  /** Its state: the header's phis, and the reads and stores, that bear on when this or any other wait ends. */
  readonly state: ReadonlySet<Value>;
  /** The reads of its state that some iterations skip. What they last gave is still part of the state then. */
  readonly occasionalReads: readonly Value[];
  /** Additions that take back an earlier one of the same iteration, as after a semaphore's refusal. */
  readonly retractions: ReadonlyMap<Value, Value>;
}

export interface Waits {
  /** Outer loops come first. */
  readonly waits: readonly Wait[];
  /** The loops that wait for nothing, but may run for long. */
  readonly others: readonly Loop[];
}

const isSteady = (value: Value): boolean => isRead(value) && value.data.neverAwaited === true;

const observes = (value: Value): value is MemoryAccess =>
  isRead(value) &&
  (value.op === "atomic" || value.data.order !== undefined) &&
  !isSteady(value) &&
  value.data.regions?.some(({ kind }) => kind !== "local") === true;

export function findWaits(graph: Graph): Waits {
  const { loops } = new LoopForest(graph);
  const isLong = (loop: Loop): boolean => (countOf(loop)?.passes ?? Infinity) > PATIENCE;
  const mayPoll = (loop: Loop): boolean =>
    loop.header.phis.length === 0 || valuesOf(loop).some((value) => observes(value) || value.op === "fence");
  const candidates = loops.filter((loop) => isLong(loop) && mayPoll(loop));
  const waits = candidates.length > 0 ? new WaitFinder(graph).examine(candidates) : [];
  const mutual = new Set<Loop | undefined>(waits.flatMap(({ loop, needsOthers }) => (needsOthers ? [loop] : [])));
  // Short loops add up when they nest. One that lies directly in a wait, as a warp's reduction does, is part of it.
  return { waits, others: loops.filter((loop) => !mutual.has(loop) && (isLong(loop) || !mutual.has(loop.parent))) };
}

type Finding = Pick<Wait, "loop" | "needsOthers" | "polls"> & { readonly slice: Slice };

class WaitFinder {
  readonly #steering: Steering;
  readonly #rivals: Rivals;
  readonly #dominators: DominatorTree;
  readonly #loops: readonly Loop[];
  /** The users of each atomic's result. */
  readonly #users = new Map<Value, Value[]>();

  constructor(graph: Graph) {
    this.#steering = new Steering(graph, exitOf(graph));
    this.#rivals = new Rivals(graph);
    this.#dominators = DominatorTree.of(graph);
    this.#loops = new LoopForest(graph).loops;
    for (const atomic of valuesWhere(graph, ({ op }) => op === "atomic")) this.#users.set(atomic, []);
    for (const { phis, values, condition } of graph.blocks) {
      for (const user of [...phis, ...values]) for (const arg of user.args) this.#users.get(arg)?.push(user);
      if (condition) this.#users.get(condition)?.push(condition);
    }
  }

  examine(loops: readonly Loop[]): Wait[] {
    const findings = loops.flatMap((loop) => this.#examine(loop) ?? []);
    const awaited = findings.flatMap(({ slice }) => [...slice.values].filter(isRead));
    const signals = (value: Value): boolean => isWrite(value) && awaited.some((read) => mayAlias(read, value));
    return findings.map(({ loop, needsOthers, polls, slice }) => {
      const { values } = needsOthers ? this.#steering.slice(loop, valuesOf(loop).filter(signals)) : slice;
      const runsAlways = ({ block }: Value): boolean => this.#dominators.dominates(block as Block, loop.latches[0]);
      const hasBarrier = valuesOf(loop).some((value) => value.op === "barrier" && runsAlways(value));
      const state = [...values].filter((value) => this.#isState(value, loop));
      const retractions = this.#findRetractions(values);
      const cancelled = new Set([...retractions].flat());
      return {
        loop,
        needsOthers,
        polls,
        awaited: [...values].filter(isRead),
        hasBarrier,
        takesManyRounds: !hasBarrier && this.#takesManyRounds(loop),
        state: new Set(state),
        occasionalReads: state.filter((value) => isRead(value) && !runsAlways(value) && !cancelled.has(value)),
        retractions,
      };
    });
  }

  #loopsIn(loop: Loop): Loop[] {
    return this.#loops.filter(({ header }) => header !== loop.header && loop.blocks.has(header));
  }

  #takesManyRounds(loop: Loop): boolean {
    const roundsOf = (each: Loop): number => valuesOf(each).filter(synchronises).length;
    return roundsOf(loop) >= MANY_ROUNDS || this.#loopsIn(loop).some((inner) => roundsOf(inner) > 0);
  }

  #examine(loop: Loop): Finding | undefined {
    const rivals = this.#rivals;
    const slice = this.#steering.slice(loop);
    const values = [...slice.values];
    const reads = values.filter(isRead).filter((read) => this.#isUsed(read));
    // A plain load polls too where a fence makes it read again, or where nothing else could end the loop.
    const spinsPlainly =
      valuesOf(loop).some(({ op }) => op === "fence") ||
      !values.some((value) => value.op === "phi" || value.op === "effect" || isWrite(value));
    const polls = reads.filter((read) =>
      observes(read)
        ? rivals.of(read).kind !== "counter" || this.#isCountingLock(read)
        : spinsPlainly && !isSteady(read) && rivals.of(read).kind !== "none",
    );
    if (polls.length === 0) return undefined;
    const actsWithOthers =
      valuesOf(loop).some(({ op }) => op === "barrier") || values.some(({ op }) => op === "collective");
    const innerLoops = this.#loopsIn(loop);
    const outcome = actsWithOthers
      ? "waits"
      : runSolo({ loop, slice, innerLoops, postDominators: this.#steering.postDominators, rivals });
    return outcome === "ends" ? undefined : { loop, needsOthers: outcome === "waits", polls, slice };
  }

  #isUsed(read: Value): boolean {
    return this.#users.get(read)?.length !== 0;
  }

  /** Counts up and asks only whether the count was zero, which further counting will not bring about. */
  #isCountingLock(read: MemoryAccess): boolean {
    const testsZero = ({ op, args }: Value): boolean => (op === "eq" || op === "ne") && bigintOf(args[1]) === 0n;
    const step = read.op === "atomic" && read.data.kind === "add" ? (bigintOf(read.args[1]) ?? 0n) : 0n;
    return step > 0n && step < 2n ** 31n && this.#users.get(read)?.every(testsZero) === true;
  }

  #isState(value: Value, loop: Loop): boolean {
    if (isRead(value)) return this.#isUsed(value) && !isSteady(value) && !this.#isCountingLock(value);
    if (value.op !== "store") return value.op === "phi" && value.block === loop.header;
    const isRelease = value.args[1].op === "const" && this.#rivals.writesTo(value).some(({ op }) => op === "atomic");
    return !isRelease;
  }

  #findRetractions(values: ReadonlySet<Value>): Map<Value, Value> {
    const sums = [...values].filter((value) => value.op === "atomic" && value.data.kind === "add");
    const isNegation = (a: Value, b: Value): boolean =>
      a.op === "const" && b.op === "const"
        ? BigInt.asUintN(a.type === "u64" ? 64 : 32, BigInt(a.data) + BigInt(b.data)) === 0n
        : a.op === "sub" && numberOf(a.args[0]) === 0 && a.args[1] === b;
    const retracts = (later: Value, earlier: Value): boolean =>
      later.block !== earlier.block &&
      this.#dominators.dominates(earlier.block as Block, later.block as Block) &&
      later.args[0] === earlier.args[0] &&
      (isNegation(later.args[1], earlier.args[1]) || isNegation(earlier.args[1], later.args[1]));
    return new Map(
      sums.flatMap((later) => sums.filter((earlier) => retracts(later, earlier)).map((first) => [later, first])),
    );
  }
}
