/** Finds the stretches of a kernel whose runs of double arithmetic can share one interpreter. */
import { LoopForest } from "../../analysis/loops.ts";
import type { Callee, Definition } from "../../ir/callee.ts";
import { exitOf, link, orderBlocks, splitBlock } from "../../ir/cfg.ts";
import { DominatorTree } from "../../ir/dominators.ts";
import { LONGEST_TABLE } from "../../ir/generated.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, synchronises, type Value } from "../../ir/ir.ts";

/** Each run and each join may start a case, which takes two words of a table. */
const MOST_CASES = 600;
/** Keeps the search short where a long piece of code turns out to be barred. */
const MOST_BLOCKS = 4000;

/** Blocks that are entered at the first and left for `end`. No thread waits in them, and no loop of theirs has a run. */
export interface Stretch {
  /** In order. */
  readonly blocks: readonly Block[];
  readonly end: Block;
}

export const isRun = (value: Value | undefined): boolean =>
  value?.op === "call" && value.data.definition.kind === "doubleRun";

export const definitionOf = (run: Value): Extract<Definition, { kind: "doubleRun" }> =>
  (run.data as Callee).definition as Extract<Definition, { kind: "doubleRun" }>;

export const endsInRun = (block: Block): boolean => isRun(block.values.at(-1));

/** Where there are runs, ends a block after its phis, after each run, and on both sides of each wait. */
function cutBlocks(graph: Graph): void {
  for (const block of graph.blocks.filter(({ values }) => values.some(isRun))) {
    for (let at = block.values.length; at >= 0; at--) {
      const [before, after] = [block.values[at - 1], block.values[at]];
      if (!before || isRun(before) || synchronises(before) || (after && synchronises(after)))
        link(block, splitBlock(graph, block, at));
    }
  }
  orderBlocks(graph);
}

/** The blocks from `first` up to `end`, or nothing if one is barred or there are too many. */
function blocksBetween(first: Block, end: Block, barred: ReadonlySet<Block>): Set<Block> | undefined {
  const found = new Set([first]);
  for (const block of found) {
    if (barred.has(block) || found.size > MOST_BLOCKS) return undefined;
    for (const next of block.successors) if (next !== end) found.add(next);
  }
  return found;
}

/** It has a run before its first post-dominator, and another before its end. */
function longestStretch(start: Block, postDominators: DominatorTree, barred: ReadonlySet<Block>): Stretch | undefined {
  const inside = new Set<Block>();
  const isEnteredAside = (block: Block): boolean =>
    block !== start && block.predecessors.some((source) => !inside.has(source));
  let longest: Stretch | undefined;
  let [cases, steps] = [0, 0];
  for (let from = start, end = postDominators.parent(from); end; from = end, end = postDominators.parent(end)) {
    const piece = blocksBetween(from, end, barred);
    if (!piece) break;
    for (const block of piece) inside.add(block);
    const runs = [...piece].filter(endsInRun).map(({ values }) => definitionOf(values[values.length - 1]));
    cases += runs.length + [...piece].filter(({ predecessors }) => predecessors.length > 1).length;
    for (const run of runs) steps += run.steps.length;
    if (steps === 0 || steps > LONGEST_TABLE || cases > MOST_CASES || inside.size > MOST_BLOCKS) break;
    if (runs.length === 0) continue;
    if ([...inside].some(isEnteredAside)) break;
    longest = { blocks: [...inside], end };
  }
  return longest && { ...longest, blocks: longest.blocks.toSorted((a, b) => a.order - b.order) };
}

/** Every run is in one of them, at the end of a block with one successor. */
export function findStretches(graph: Graph): Stretch[] {
  cutBlocks(graph);
  const postDominators = DominatorTree.reversed(graph, exitOf(graph));
  const barred = new Set(graph.blocks.filter(({ values }) => values.some(synchronises)));
  for (const { header, blocks } of new LoopForest(graph).loops) if ([...blocks].some(endsInRun)) barred.add(header);
  const taken = new Set<Block>();
  return graph.blocks.flatMap((block) => {
    const stretch = taken.has(block) ? undefined : longestStretch(block, postDominators, barred);
    for (const member of stretch?.blocks ?? []) taken.add(member);
    return stretch ?? [];
  });
}
