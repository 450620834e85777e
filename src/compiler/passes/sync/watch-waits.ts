/**
 * Makes waiting loops give way, and fault where nothing makes progress. Each iteration folds the loop's state into a
 * digest. A thread whose digest keeps coming back is idle, and shaders/waits.wgsl finds out whether all are.
 */
import type { Loop } from "../../analysis/loops.ts";
import { valuesOf } from "../../analysis/steering.ts";
import { findWaits, PATIENCE, type Wait } from "../../analysis/waits.ts";
import type { Compilation } from "../../compilation.ts";
import { Builder } from "../../ir/builder.ts";
import { exitOf, link, orderBlocks, splitBlock, splitEdge } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import {
  type Block,
  type Collective,
  FULL_MASK,
  type MemoryAccess,
  synchronises,
  type Value,
  type ValueOf,
  type Variable,
} from "../../ir/ir.ts";
import { isGlobal } from "../../ir/regions.ts";
import { hasValue, resolveArguments, rewrite } from "../../ir/rewrite.ts";
import { wordsIn } from "../../ir/types.ts";
import { DEFAULT_WAIT_LIMIT } from "../../plan.ts";
import { promoteVariables } from "../promote-variables.ts";
import { cell, readCell, writeCell } from "./cells.ts";
import { canWaitInSubgroups } from "./collectives.ts";

/** In a resumable kernel, a wait within the block ends the dispatch this seldom, as the writer may be suspended. */
const TURNS_PER_DISPATCH = 64;
/** One repeat of a digest may be chance. */
const CERTAIN_REPEATS = 4;

// All of a kernel's waits share these, so that a suspended block has little to save.
const turns = cell("wait_turns");
/** A digest that the thread looks out for until the round `expiry`, and whether it has seen it again. */
const checkpoint = cell("wait_checkpoint");
const expiry = cell("wait_expiry");
const circling = cell("wait_circling");
/** A digest of what the thread's stores have changed, for state that is kept in memory. */
const ledger = cell("wait_ledger");
/** In a resumable kernel, where a round is a dispatch. */
const dispatches = cell("wait_dispatches");
const activitySeen = cell("wait_activity");
const idleSince = cell("wait_idle_since");

const anyLane: Collective = { callee: intrinsics.subgroup_any, published: 1, opportunistic: true, sameForAll: true };

const isAcrossBlocks = ({ needsOthers, polls }: Wait): boolean =>
  needsOthers && polls.some(({ data }) => data.regions?.some(isGlobal));

const holds = (outer: Wait, inner: Wait): boolean => outer !== inner && outer.loop.blocks.has(inner.loop.header);

function mix(b: Builder, digest: Value, value: Value): Value {
  const words = Array.from({ length: wordsIn[value.type] }, (_, index) =>
    value.type === "bool" ? b.select(value, 1, 0) : b.extract(value, index),
  );
  return words.reduce((mixed, word) => b.call("wait_mix", mixed, word), digest);
}

/** A plain load of global memory may be served from a cache for ever. */
function orderPolls(graph: Graph, waits: readonly Wait[]): void {
  const polls = new Set<Value>(waits.flatMap(({ polls, hasBarrier }) => (hasBarrier ? [] : polls)));
  rewrite(graph, (b, value) =>
    polls.has(value) && value.op === "load" && !value.data.order && value.data.regions?.some(isGlobal)
      ? b.amend(value, { ...value.data, order: "ordered" })
      : undefined,
  );
}

/** What the phase loop must call in each round, to find out whether the threads that gave way are stuck. */
export type RoundWatch = "watch_block" | "watch_grid";

export interface Watch {
  /** Absent where no wait gives way in a phase loop, or each ends the dispatch. */
  readonly round: RoundWatch | undefined;
  /** The watch needs to know how many blocks are running. */
  readonly countsResidents: boolean;
  /** The reads that can end a wait for another thread. */
  readonly awaited: readonly MemoryAccess[];
}

export const watchWaits = definePass(
  { name: "watch-waits", needs: ["ssa", "normalLoops", "resolvedAddresses"] },
  (graph: Graph, compilation: Compilation): Watch => {
    const { waits, others } = findWaits(graph);
    if (waits.length === 0) return { round: undefined, countsResidents: false, awaited: [] };
    const watcher = new Watcher(graph, compilation, waits);
    watcher.run(others);
    orderPolls(graph, waits);
    const { roundWatch: round, countsResidents } = watcher;
    const awaited = waits.flatMap((wait) => (wait.needsOthers ? wait.awaited : []));
    for (const read of awaited) resolveArguments(read);
    return { round, countsResidents, awaited };
  },
);

class Watcher {
  readonly roundWatch: RoundWatch | undefined;
  readonly countsResidents: boolean;
  readonly #watch: RoundWatch;
  readonly #b: Builder;
  readonly #exit: Block;
  readonly #mutual: readonly Wait[];
  /** A wait for other blocks ends the dispatch. */
  readonly #resumable: boolean;
  /** Lanes that count on keeping step must all give way at the same times. */
  readonly #keepsStep: boolean;
  /** A warp is a subgroup, so its lanes can agree when to give way, and take no rounds to meet each other. */
  readonly #waitsAsWarp: boolean;
  /** Of each loop's present iteration. */
  readonly #digests = new Map<Wait, Variable>();
  /** Of its previous one, for each depth of nesting. */
  readonly #previous: Variable[] = [];
  /** What each occasional read last gave. */
  readonly #lastResults = new Map<Value, Variable>();

  constructor(
    graph: Graph,
    private readonly compilation: Compilation,
    private readonly waits: readonly Wait[],
  ) {
    this.#b = new Builder(graph);
    this.#exit = exitOf(graph);
    this.#mutual = waits.filter(({ needsOthers }) => needsOthers);
    const acrossBlocks = waits.some(isAcrossBlocks);
    this.#resumable = compilation.variant.cooperative && acrossBlocks;
    this.countsResidents = acrossBlocks && !this.#resumable;
    this.#watch = acrossBlocks ? "watch_grid" : "watch_block";
    const yields = this.#mutual.some(({ hasBarrier }) => !hasBarrier);
    this.roundWatch = yields && !this.#resumable ? this.#watch : undefined;
    this.#keepsStep = hasValue(graph, ({ op }) => op === "lockstep");
    this.#waitsAsWarp =
      canWaitInSubgroups(graph, compilation) &&
      hasValue(graph, ({ op }) => op === "lockstep" || op === "collective" || op === "warpSync");
    for (const wait of waits) this.#digests.set(wait, { name: "digest", type: "u32" });
    for (const read of waits.flatMap(({ occasionalReads }) => occasionalReads))
      this.#lastResults.set(read, { name: "last_read", type: read.type });
  }

  run(otherLoops: readonly Loop[]): void {
    const { waits } = this;
    const b = this.#b;
    const { graph } = b;
    for (const wait of waits) this.#digest(wait);

    // Rounds pass while these loops run, and the threads that wait meanwhile must not take them for idle ones.
    const paced = this.#mutual.length === 0 || this.#resumable ? [] : otherLoops;
    for (const loop of paced.filter((each) => valuesOf(each).some(synchronises))) {
      b.block = loop.latches[0];
      this.#noteProgress();
    }
    const edges = this.#mutual
      .filter((wait) => this.#depthOf(wait) === 0)
      .flatMap(({ loop: { blocks } }) =>
        [...blocks].flatMap((from) => from.successors.filter((to) => !blocks.has(to)).map((to) => [from, to])),
      );
    for (const [from, to] of edges) {
      b.block = splitEdge(graph, from, to);
      writeCell(b, turns, 0);
      this.#noteProgress();
    }
    for (const wait of waits) {
      b.place = wait.polls[0].place;
      if (wait.needsOthers) this.#giveWay(wait);
      else this.#detectCycle(wait);
    }
    promoteVariables(graph);
    const stores = waits.flatMap(({ state }) => [...state].filter((value) => value.op === "store"));
    for (const store of new Set(stores)) this.#enterInLedger(store);
    orderBlocks(graph);
  }

  #depthOf(wait: Wait): number {
    return this.#mutual.filter((outer) => holds(outer, wait)).length;
  }

  #innerWaits(wait: Wait): Wait[] {
    return wait.needsOthers ? this.#mutual.filter((inner) => holds(wait, inner)) : [];
  }

  /** The value is part of this wait's state, and not of an inner one's. */
  #owns(wait: Wait, value: Value): boolean {
    return wait.state.has(value) && !this.#innerWaits(wait).some(({ state }) => state.has(value));
  }

  #digestOf(wait: Wait): Variable {
    return this.#digests.get(wait) as Variable;
  }

  #noteProgress(): void {
    this.#b.call(this.#resumable ? "note_grid_progress" : "note_block_progress");
  }

  /**
   * The sum comes back to a value when the memory does. Reading the old value is costly, so a loop that can give way
   * begins only once it has run for a while; until then it may give way when it need not.
   */
  #enterInLedger(store: ValueOf<"store">): void {
    const b = this.#b;
    const { args, data } = store;
    b.block = store.block as Block;
    b.place = store.place;
    const rest = splitBlock(b.graph, b.block, b.block.values.indexOf(store));
    const enter = (): void => {
      const old = mix(b, b.u32(0), b.load({ ...data, order: undefined }, args[0]));
      const change = b.sub(mix(b, b.u32(0), b.extend(args[1], 8 * data.bytes, false)), old);
      writeCell(b, ledger, b.add(readCell(b, ledger), b.mul(change, b.call("wait_weight", b.lo(args[0])))));
    };
    if (this.waits.some(({ needsOthers, state }) => !needsOthers && state.has(store))) enter();
    else b.when(b.ule(PATIENCE, readCell(b, turns)), enter);
    b.jump(rest);
  }

  /** Of an inner wait only the last iteration counts, since how often it spun is chance. */
  #digest(wait: Wait): void {
    const b = this.#b;
    const { loop, retractions } = wait;
    const digest = this.#digestOf(wait);
    const inner = this.#innerWaits(wait);
    const isOwn = (value: Value): boolean => this.#owns(wait, value);
    const before = new Map<Value, Value>();
    for (const block of [...loop.blocks].sort((x, y) => x.order - y.order)) {
      b.block = block;
      const values = block.values.splice(0);
      if (block === loop.header) {
        const seed = b.u32(block.id);
        b.set(
          digest,
          block.phis.filter(isOwn).reduce((mixed, phi) => mix(b, mixed, phi), seed),
        );
        for (const other of inner) b.set(this.#digestOf(other), 0);
      }
      for (const value of values) {
        block.values.push(value);
        const retracted = before.get(retractions.get(value) as Value);
        if (retracted) b.set(digest, retracted);
        if (retracted || value.type === "void" || !isOwn(value)) continue;
        before.set(value, b.get(digest));
        b.set(digest, mix(b, b.get(digest), value));
        const lastResult = this.#lastResults.get(value);
        if (lastResult) b.set(lastResult, value);
      }
    }
  }

  /** Emits `body` on the loop's back edge, and gives it the digest of the whole iteration. */
  #afterIteration(wait: Wait, body: (digest: Value) => void): void {
    const b = this.#b;
    const { header, latches } = wait.loop;
    const first = splitEdge(b.graph, latches[0], header);
    const last = splitEdge(b.graph, first, header);
    first.successors.length = last.predecessors.length = 0;
    b.block = first;
    const parts = this.#innerWaits(wait).map((inner) => b.get(this.#digestOf(inner)));
    for (const read of wait.occasionalReads)
      if (this.#owns(wait, read)) parts.push(b.get(this.#lastResults.get(read) as Variable));
    if ([...wait.state].some(({ op }) => op === "store")) parts.push(readCell(b, ledger));
    body(parts.reduce((mixed, part) => mix(b, mixed, part), b.get(this.#digestOf(wait))));
    b.jump(last);
  }

  /** Without a `message`, the fault has been reported. */
  #giveUpIf(isStuck: Value, message?: string): void {
    const b = this.#b;
    const [failure, next] = [b.graph.addBlock(), b.graph.addBlock()];
    b.branch(b.call("gives_up", isStuck), failure, next);
    b.block = failure;
    if (message) b.fault("timeout", message);
    link(failure, this.#exit);
    b.block = next;
  }

  /** Brent's cycle detection, on one iteration in `PATIENCE`. */
  #detectCycle(wait: Wait): void {
    const b = this.#b;
    const { header, blocks } = wait.loop;
    const [count, mark, repeats] = ["probes", "probe_mark", "probe_repeats"].map(cell);
    for (const source of header.predecessors.filter((block) => !blocks.has(block))) {
      b.block = source;
      for (const variable of [count, mark, repeats]) b.set(variable, 0);
    }
    this.#afterIteration(wait, (digest) => {
      const next = b.add(b.get(count), 1);
      b.set(count, next);
      b.when(b.eq(b.and(next, PATIENCE - 1), 0), () => {
        const moves = b.eq(b.and(next, b.sub(next, 1)), 0);
        const seen = b.add(b.get(repeats), b.select(b.eq(digest, b.get(mark)), 1, 0));
        b.set(mark, b.select(moves, digest, b.get(mark)));
        b.set(repeats, b.select(moves, 0, seen));
        this.#giveUpIf(b.eq(seen, CERTAIN_REPEATS), "timed out waiting for a change to memory that no thread makes");
      });
    });
  }

  #giveWay(wait: Wait): void {
    const b = this.#b;
    const depth = this.#depthOf(wait);
    this.#previous[depth] ??= cell(`wait_digest${depth}`);
    this.#afterIteration(wait, (own) => {
      const digest = depth === 0 ? own : mix(b, own, readCell(b, this.#previous[depth - 1]));
      const turn = b.add(readCell(b, turns), 1);
      const repeats = b.or(b.eq(digest, readCell(b, this.#previous[depth])), b.eq(digest, readCell(b, checkpoint)));
      writeCell(b, turns, turn);
      writeCell(b, this.#previous[depth], digest);
      const isDue = (): Value => b.or(repeats, b.eq(b.and(turn, PATIENCE - 1), 0));
      const pause = (): void => this.#pause(wait, digest, turn);
      if (this.#waitsAsWarp) b.when(b.ne(b.collective(anyLane, FULL_MASK, b.select(isDue(), 1, 0)), 0), pause);
      else if (this.#keepsStep || (wait.takesManyRounds && !this.#resumable)) pause();
      else b.when(isDue(), pause);
    });
  }

  #pause(wait: Wait, digest: Value, turn: Value): void {
    const b = this.#b;
    const now = this.#resumable ? readCell(b, dispatches) : b.call("wait_round");
    const isBack = b.eq(digest, readCell(b, checkpoint));
    b.when(b.or(isBack, b.ule(readCell(b, expiry), now)), () => {
      writeCell(b, checkpoint, digest);
      writeCell(b, expiry, b.add(now, b.call("wait_period")));
      writeCell(b, circling, b.select(isBack, 1, 0));
    });
    b.when(b.eq(readCell(b, circling), 0), () => this.#noteProgress());

    const limit = this.compilation.options.waitLimit ?? DEFAULT_WAIT_LIMIT;
    const mayNeedGrid = isAcrossBlocks(wait) && !this.#resumable;
    const remedy = mayNeedGrid ? "; if blocks wait for each other, launch with cooperative: true" : "";
    const message = `timed out waiting for another thread: none made progress in ${limit} rounds (waitLimit)${remedy}`;
    if (this.#resumable) this.#giveUpIf(this.#isGridStuck(now, limit), message);
    else this.#giveUpIf(b.call("wait_is_hopeless", this.compilation.report.faultSite("timeout", b.place, message)));
    if (!this.#resumable && wait.hasBarrier) b.call(this.#watch);

    const giveWay = (): void => void (wait.hasBarrier || b.perform("yield"));
    const suspend = (): void => {
      writeCell(b, dispatches, b.add(now, 1));
      b.perform("suspend");
    };
    if (!this.#resumable) giveWay();
    else if (!isAcrossBlocks(wait)) b.when(b.eq(b.and(turn, TURNS_PER_DISPATCH - 1), 0), suspend, giveWay);
    else {
      suspend();
      this.compilation.report.note(
        "grid-sync",
        b.place,
        "a wait for other blocks ends the dispatch, and the next one resumes here",
      );
    }
  }

  /** Every block of a resumable kernel runs in every dispatch, so there is no need to ask whether all have had a turn. */
  #isGridStuck(now: Value, limit: number): Value {
    const b = this.#b;
    const activity = b.call("grid_activity");
    const since = b.select(b.eq(activity, readCell(b, activitySeen)), readCell(b, idleSince), now);
    writeCell(b, activitySeen, activity);
    writeCell(b, idleSince, since);
    return b.or(b.ule(limit, b.sub(now, since)), b.call("has_faulted"));
  }
}
