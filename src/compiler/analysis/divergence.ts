/** Which branches all threads of a block, or all lanes of a warp, take the same way. Needs normalised loops. */

import { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type Block, calls, FULL_MASK, numberOf, type Value } from "../ir/ir.ts";
import { exitsOf, type Loop, LoopForest } from "./loops.ts";

/** Who agrees on a value. `lane` is a multiple of 32 that the warp agrees on, plus the lane. */
export type Spread = "block" | "warp" | "lane" | "thread";

const rank = { block: 0, warp: 1, lane: 2, thread: 2 } as const;
const wider = (a: Spread, b: Spread): Spread => (rank[a] === 2 || rank[b] === 2 ? "thread" : a === "block" ? b : a);
const merge = (a: Spread | undefined, b: Spread): Spread => (a === undefined || a === b ? b : wider(a, b));

export class Divergence {
  readonly dominators: DominatorTree;
  readonly postDominators: DominatorTree;
  readonly loops: LoopForest;
  /** Blocks that some of a warp's lanes may run without the others. */
  readonly splitsWarps = new Set<Block>();
  /** Blocks that some of the block's threads may run without the others. */
  readonly splitsBlock = new Set<Block>();
  readonly #values = new Map<Value, Spread>();
  readonly #branches = new Map<Block, Spread>();
  /** Blocks where threads that parted meet again, and loops that they leave at different times. */
  readonly #parted = new Map<Block | Loop, Spread>();

  /** Threads that go to `doomed` blocks are left out of account. The `unsettled` values may differ for any thread. */
  constructor(
    graph: Graph,
    exit: Block,
    private readonly doomed: ReadonlySet<Block> = new Set(),
    private readonly unsettled: ReadonlySet<Value> = new Set(),
  ) {
    this.dominators = DominatorTree.of(graph);
    this.postDominators = DominatorTree.reversed(graph, exit, doomed);
    this.loops = new LoopForest(graph);
    for (let changed = true; changed; ) {
      changed = false;
      for (const block of graph.blocks) {
        for (const value of [...block.phis, ...block.values]) {
          const old = this.#values.get(value);
          if (old === "thread" || value.type === "void") continue;
          this.#values.set(value, merge(old, this.#transfer(value, block)));
          changed ||= this.#values.get(value) !== old;
        }
        if (this.#heeded(block.successors).length < 2) continue;
        const spread = wider(this.branch(block), (block.condition && this.seenFrom(block.condition, block)) ?? "block");
        if (spread === this.branch(block)) continue;
        this.#branches.set(block, spread);
        this.#markJoins(block, spread);
        changed = true;
      }
    }
  }

  branch(block: Block): Spread {
    return this.#branches.get(block) ?? "block";
  }

  /** Whether lanes that reach `user` together may disagree on the value. */
  partsLanes(value: Value, user: Block): boolean {
    return rank[this.seenFrom(value, user) ?? "block"] === rank.thread;
  }

  #heeded(blocks: readonly Block[]): Block[] {
    return blocks.filter((block) => !this.doomed.has(block));
  }

  seenFrom(value: Value, user: Block): Spread | undefined {
    if (!value.block) return value.op === "threadIndex" ? "lane" : "block";
    let spread = this.#values.get(value);
    for (let loop = this.loops.innermost(value.block); spread && loop && !loop.blocks.has(user); loop = loop.parent) {
      spread = this.#across(loop, spread);
    }
    return spread;
  }

  #across(place: Block | Loop, spread: Spread): Spread {
    const parted = this.#parted.get(place);
    return !parted || (parted === "warp" && spread === "lane") ? spread : wider(spread, parted);
  }

  #transfer(value: Value, block: Block): Spread {
    const spreads = value.args.flatMap((arg) => this.seenFrom(arg, block) ?? []);
    if (calls(value, intrinsics.gives_up)) return "block";
    if (this.unsettled.has(value)) return "thread";
    switch (value.op) {
      case "phi":
        return this.#across(block, spreads.reduce(merge));
      case "load":
        if (value.data.order || value.data.regions?.some(({ kind }) => kind === "local")) return "thread";
        break;
      case "collective":
        return value.data.sameForAll && numberOf(value.args[0]) === FULL_MASK ? "warp" : "thread";
      case "read":
      case "atomic":
      case "effect":
        return "thread";
      default:
        if (spreads.includes("lane")) return laneArithmetic(value, spreads);
    }
    return spreads.reduce(wider, "block");
  }

  #markJoins(branch: Block, spread: Spread): void {
    const reunion = this.postDominators.parent(branch);
    const between = new Set<Block>();
    const follow = (source: Block): void => {
      for (const target of this.#heeded(source.successors)) {
        const loop = this.loops.innermost(target);
        if (target.order > source.order) between.add(target);
        else if (loop?.blocks.has(branch) && target !== reunion) leaveApart(loop);
      }
    };
    const left = new Set<Loop>();
    const leaveApart = (loop: Loop): void => {
      left.add(loop);
      this.#parted.set(loop, wider(this.#parted.get(loop) ?? "block", spread));
      for (const target of this.#heeded(exitsOf(loop))) {
        const outer = this.loops.innermost(target);
        if (outer?.header !== target || !outer.blocks.has(branch)) between.add(target);
        else if (target !== reunion && !left.has(outer)) leaveApart(outer);
      }
    };
    follow(branch);
    for (const block of between) if (block !== reunion) follow(block);

    for (const split of spread === "thread" ? [this.splitsBlock, this.splitsWarps] : [this.splitsBlock]) {
      for (const block of between) if (block !== reunion) split.add(block);
      for (const loop of left) for (const block of loop.blocks) split.add(block);
    }

    for (const block of between) {
      if (block.predecessors.filter((source) => source.order < block.order).length < 2) continue;
      const fork = this.dominators.parent(block) as Block;
      const forksInLoop = [...left].some((loop) => loop.blocks.has(fork) && !loop.blocks.has(block));
      if (!between.has(fork) || forksInLoop) this.#parted.set(block, wider(this.#parted.get(block) ?? "block", spread));
    }
  }
}

/** Thread indices stay recognisable through the arithmetic that finds a warp's number or compares with its bounds. */
function laneArithmetic(value: Value, spreads: readonly Spread[]): Spread {
  const { op, args } = value;
  if (op === "zext" || op === "sext" || op === "lo") return "lane";
  if (args.length !== 2) return "thread";
  const isLeft = spreads[0] === "lane";
  const other = args[isLeft ? 1 : 0];
  if (rank[spreads[isLeft ? 1 : 0]] === 2) return "thread";
  const isMultiple = other.lowZeros >= 5;
  const endsInOnes = other.op === "const" && (BigInt(other.data) & 31n) === 31n;
  const when = (condition: boolean, spread: Spread): Spread => (condition ? spread : "thread");
  switch (op) {
    case "add":
      return when(isMultiple || isRoundingOfIndex(other, args[isLeft ? 0 : 1]), "lane");
    case "or":
    case "xor":
      return when(isMultiple, "lane");
    case "sub":
    case "urem":
      return when(isLeft && isMultiple, "lane");
    case "udiv":
      return when(isLeft && isMultiple, "warp");
    case "and":
      return endsInOnes ? "lane" : when(isMultiple, "warp");
    case "shr":
    case "sar":
      return when(isLeft && (numberOf(other) ?? 0) >= 5, "warp");
    case "ult":
    case "slt":
      return when(isLeft ? isMultiple : endsInOnes, "warp");
    case "ule":
    case "sle":
      return when(isLeft ? endsInOnes : isMultiple, "warp");
    default:
      return "thread";
  }
}

/** Signed division adds `(x >> 31) >>> n` first. That is zero for a thread's index, whose overflow C forbids. */
function isRoundingOfIndex(bias: Value, index: Value): boolean {
  const [sign] = bias.args;
  const isIndex = (value: Value, depth: number): boolean =>
    value.max <= 0x7fffffff ||
    (depth > 0 &&
      (value.op === "add" || value.op === "mul" || value.op === "shl") &&
      value.args.every((arg) => isIndex(arg, depth - 1)));
  return (
    bias.op === "shr" &&
    sign.op === "sar" &&
    sign.args[0] === index &&
    numberOf(sign.args[1]) === 31 &&
    isIndex(index, 6)
  );
}
