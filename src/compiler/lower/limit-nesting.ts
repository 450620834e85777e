import { orderBlocks } from "../ir/cfg.ts";
import { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block } from "../ir/ir.ts";
import type { Report } from "../report.ts";

/** More than WGSL can hold, so no kernel that could run is refused. */
const MAX_LOOP_DEPTH = 64;

/** Refuses a deep nest of loops at once: later passes take time in the square of the depth, or worse. */
export function limitNesting(graph: Graph, report: Report): void {
  orderBlocks(graph);
  const dominators = DominatorTree.of(graph);
  const depths = new Map<Block, number>();
  for (const header of graph.blocks) {
    const latch = header.predecessors.find((source) => dominators.dominates(header, source));
    // The blocks between a latch and its header in the dominator tree are all in the loop.
    for (let block = latch; block && block !== header; block = dominators.parent(block)) {
      const depth = (depths.get(block) ?? 0) + 1;
      depths.set(block, depth);
      if (depth > MAX_LOOP_DEPTH) throw report.loopsTooDeep(latch?.place);
    }
  }
}
