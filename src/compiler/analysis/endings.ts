/** The ways in which a thread ends. Needs normalised loops. */
import { closure, exitOf } from "../ir/cfg.ts";
import type { Graph } from "../ir/graph.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type Block, calls, synchronises } from "../ir/ir.ts";

/** The exit, and the empty blocks that lead straight to it. */
export const findExitBlocks = (graph: Graph): Set<Block> =>
  closure([exitOf(graph)], ({ predecessors }) =>
    predecessors.filter((block) => block !== graph.entry && !block.condition && block.values.length === 0),
  );

const isGivingUp = (block: Block): boolean =>
  block.predecessors.every(
    ({ condition, successors }) => condition && calls(condition, intrinsics.gives_up) && successors[0] === block,
  );

/**
 * The blocks from which a thread can only go on to a fault that ends it, such as a failed assertion. No result counts
 * after that, and no other thread waits for one that has ended, so a branch to them parts no threads that will meet.
 */
export function findDoomed(graph: Graph): ReadonlySet<Block> {
  const exits = findExitBlocks(graph);
  const isFatal = (block: Block): boolean =>
    block !== graph.entry &&
    block.successors.length === 1 &&
    exits.has(block.successors[0]) &&
    (block.values.some(({ op }) => op === "fault") || isGivingUp(block));
  const surviving = closure([exitOf(graph)], ({ predecessors }) => predecessors.filter((block) => !isFatal(block)));
  const doomed = graph.blocks.filter((block) => !surviving.has(block));
  const matters = (block: Block): boolean => block === graph.entry || block.values.some(synchronises);
  return new Set(doomed.some(matters) ? [] : doomed);
}
