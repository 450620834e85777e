/**
 * Finds the least parts of a kernel that must run in phases. The rest runs in lockstep. Needs normalised loops and
 * resolved addresses, an entry that only jumps, and that each barrier is the first value of its block.
 */
import { closure, exitOf } from "../ir/cfg.ts";
import type { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type Block, FULL_MASK, type MemoryAccess, meetingOf, numberOf, type Value } from "../ir/ir.ts";
import { hasValue, valuesWhere } from "../ir/rewrite.ts";
import { findContestedForks } from "./contests.ts";
import { Divergence } from "./divergence.ts";
import { findDoomed, findExitBlocks } from "./endings.ts";
import { isRead, isWrite, mayAlias } from "./rivals.ts";

/** Blocks that all threads enter together, at the branch of `head`, and that they leave together. */
export interface Span {
  readonly head: Block;
  readonly blocks: ReadonlySet<Block>;
  /** Where they go on in lockstep, unless the span lasts until they exit. */
  readonly sequel: Block | undefined;
  /** The branches in it after which threads may meet at different instructions. */
  readonly contested: readonly Block[];
  /** The warp operations whose lanes are sure to arrive together, if a warp is a subgroup. */
  readonly inStep: ReadonlySet<Value>;
}

const startsWithBarrier = (block: Block): boolean => block.values[0]?.op === "barrier";
const givesWay = ({ op }: Value): boolean => op === "yield" || op === "suspend";
const yields = (block: Block): boolean => block.values.some(givesWay);
const meetsWarp = (value: Value): boolean => value.op !== "barrier" && meetingOf(value) !== undefined;

/** The blocks that threads can run from `starts` on, before their next barrier. */
function untilBarrier(starts: readonly Block[]): Block[] {
  const reached = closure(starts, (block) => (startsWithBarrier(block) ? [] : block.successors));
  return [...reached].filter((block) => !startsWithBarrier(block));
}

function commonAncestor(tree: DominatorTree, blocks: readonly Block[]): Block | undefined {
  let ancestor = tree.parent(blocks[0]);
  for (const block of blocks)
    while (ancestor && (ancestor === block || !tree.dominates(ancestor, block))) ancestor = tree.parent(ancestor);
  return ancestor;
}

/**
 * Threads that are out of step may get different results from the same load or warp operation. They are so from a read
 * that another thread may have been the cause of, and from a contested branch, until the next barrier.
 */
function findUnsettled(graph: Graph, partings: readonly Block[]): Set<Value> {
  const written = new Set(valuesWhere(graph, isWrite).flatMap(({ data }) => data.regions ?? []));
  const hears = (value: Value): boolean =>
    givesWay(value) || (isRead(value) && (value.op === "atomic" || value.data.order !== undefined));
  const mayChange = (value: Value): boolean =>
    value.op === "load"
      ? value.data.regions?.some((region) => written.has(region)) === true
      : value.op === "collective" && value.data.opportunistic === true && value.data.callee !== intrinsics.subgroup_any;
  const valuesAfter = (blocks: readonly Block[]): Value[] =>
    untilBarrier(blocks.flatMap(({ successors }) => successors)).flatMap(({ values }) => values);
  const hearers = graph.blocks.filter(({ values }) => values.some(hears));
  const heard = [...hearers.flatMap(({ values }) => values.slice(values.findIndex(hears))), ...valuesAfter(hearers)];
  const parted = valuesAfter(partings).filter((value) => mayChange(value) || meetsWarp(value));
  return new Set([...heard.filter(mayChange), ...parted]);
}

/** The span that is always right. */
export function wholeKernel(graph: Graph): Span {
  const exits = findExitBlocks(graph);
  const blocks = new Set(graph.blocks.filter((block) => block !== graph.entry && !exits.has(block)));
  return { head: graph.entry, blocks, sequel: undefined, contested: [], inStep: new Set() };
}

/** `awaited` are the reads that can end a wait. */
export const findSpans = (graph: Graph, awaited: readonly MemoryAccess[], inSubgroups: boolean): Span[] =>
  new SpanFinder(graph, awaited, inSubgroups).find();

class SpanFinder {
  readonly #doomed: ReadonlySet<Block>;
  readonly #exits: ReadonlySet<Block>;
  readonly #divergence: Divergence;
  readonly #contested: readonly Block[];

  constructor(
    private readonly graph: Graph,
    private readonly awaited: readonly MemoryAccess[],
    private readonly inSubgroups: boolean,
  ) {
    this.#doomed = findDoomed(graph);
    this.#exits = findExitBlocks(graph);
    let partings: Block[] = [];
    for (let known = 0; ; known = partings.length) {
      const divergence = new Divergence(graph, exitOf(graph), this.#doomed, findUnsettled(graph, partings));
      this.#divergence = divergence;
      this.#contested = findContestedForks(graph, divergence);
      partings = [...new Set([...partings, ...this.#contested.filter((fork) => this.#partsLanes(fork))])];
      if (partings.length === known) return;
    }
  }

  find(): Span[] {
    const { graph } = this;
    // A suspended thread starts the kernel anew in the next dispatch, and must find its way back from there.
    const seeds = hasValue(graph, ({ op }) => op === "suspend")
      ? [[...wholeKernel(graph).blocks]]
      : [...graph.blocks.filter(yields).map((block) => [block]), ...this.#contested.map((fork) => this.#sidesOf(fork))];
    let spans: Omit<Span, "inStep">[] = [];
    for (const seed of seeds) {
      if (spans.some(({ blocks }) => seed.every((block) => blocks.has(block)))) continue;
      let span = this.#grow(seed);
      for (;;) {
        const { head, blocks } = span;
        const overlapping = spans.filter(
          (other) =>
            other.head === head || other.blocks.has(head) || [other.head, ...other.blocks].some((b) => blocks.has(b)),
        );
        if (overlapping.length === 0) break;
        spans = spans.filter((other) => !overlapping.includes(other));
        span = this.#grow([span, ...overlapping].flatMap((each) => [...each.blocks]));
      }
      spans.push(span);
    }
    return spans.map((span) => ({ ...span, inStep: this.#findInStep(span) }));
  }

  #partsLanes(fork: Block): boolean {
    const spread = this.#divergence.branch(fork);
    return spread !== "block" && spread !== "warp";
  }

  #sidesOf(fork: Block): Block[] {
    const reunion = this.#divergence.postDominators.parent(fork);
    return fork.successors.filter((side) => side !== reunion && !this.#exits.has(side));
  }

  /** The least span around `seed`. What a span takes in can ask more of its ends, so it grows until it is stable. */
  #grow(seed: readonly Block[]): Omit<Span, "inStep"> {
    const { dominators, postDominators, splitsBlock, splitsWarps } = this.#divergence;
    for (let inside = new Set(seed); ; ) {
      const members = [...inside];
      const contested = this.#contested.filter((fork) => this.#sidesOf(fork).some((side) => inside.has(side)));
      const [hasYield, barriers] = [members.some(yields), members.filter(startsWithBarrier)];
      // A subgroup can sort out its own lanes, wherever the other warps are.
      const split = this.inSubgroups && !hasYield && barriers.length === 0 ? splitsWarps : splitsBlock;
      // A thread that has come to the end is held there, so no other may need what it would do next.
      const isNeeded = (value: Value): boolean =>
        (hasYield && isWrite(value) && this.awaited.some((read) => mayAlias(read, value))) ||
        (contested.length > 0 && meetsWarp(value));
      const canHoldAt = (block: Block): boolean =>
        !split.has(block) && !untilBarrier([block]).some(({ values }) => values.some(isNeeded));

      let head = commonAncestor(dominators, members) as Block;
      while (split.has(head)) head = dominators.parent(head) as Block;
      const surviving = [head, ...members].filter((block) => !this.#doomed.has(block));
      let sequel = barriers.some((block) => splitsBlock.has(block))
        ? undefined
        : commonAncestor(postDominators, surviving);
      while (sequel && !canHoldAt(sequel)) sequel = postDominators.parent(sequel);
      if (sequel && this.#exits.has(sequel)) sequel = undefined;

      const next = ({ successors }: Block): Block[] =>
        successors.filter((block) => block !== sequel && !this.#exits.has(block));
      const blocks = closure(next(head), next);
      const entrances = [...blocks].flatMap(({ predecessors }) => predecessors.filter((source) => source !== head));
      const grown = new Set([...inside, ...blocks, ...entrances]);
      // In a loop, the sequel may come before some of what the span must hold.
      if (sequel && members.some((block) => !blocks.has(block))) grown.add(sequel);
      if (grown.size === inside.size) return { head, blocks, sequel, contested };
      inside = grown;
    }
  }

  /**
   * Lanes scatter where only some of a warp park, and gather at the next barrier or operation of the whole warp. After
   * a contested branch they may never gather, as they can meet at different instructions.
   */
  #findInStep({ blocks, contested }: Omit<Span, "inStep">): Set<Value> {
    if (!this.inSubgroups || contested.some((fork) => this.#partsLanes(fork))) return new Set();
    const { splitsWarps } = this.#divergence;
    const gathers = (value: Value): boolean =>
      !splitsWarps.has(value.block as Block) &&
      (value.op === "barrier" || (meetsWarp(value) && numberOf(value.args[0]) === FULL_MASK));
    const inStep = new Set([...blocks].flatMap(({ values }) => values.filter(meetsWarp)));
    const scatteredOnEntry = new Set<Block>();
    const work = [...blocks];
    for (const block of work) {
      let scattered = scatteredOnEntry.has(block);
      for (const value of block.values) {
        if (scattered) inStep.delete(value);
        if (gathers(value)) scattered = false;
        else if (givesWay(value) || value.op === "barrier") scattered ||= splitsWarps.has(block);
      }
      for (const next of scattered ? block.successors : []) {
        if (blocks.has(next) && !scatteredOnEntry.has(next)) work.push(next);
        scatteredOnEntry.add(next);
      }
    }
    return inStep;
  }
}
