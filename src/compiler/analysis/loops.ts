import { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block } from "../ir/ir.ts";

export interface Loop {
  readonly header: Block;
  /** The blocks that branch back to the header. */
  readonly latches: readonly Block[];
  /** Those of inner loops too. */
  readonly blocks: ReadonlySet<Block>;
  readonly parent: Loop | undefined;
  /** 1 for an outermost loop. */
  readonly depth: number;
}

/** The natural loops of an ordered, reducible graph. */
export class LoopForest {
  /** Outer loops come before the loops that they hold. */
  readonly loops: Loop[] = [];
  readonly #innermost = new Map<Block, Loop>();

  constructor(graph: Graph) {
    for (const header of graph.blocks) {
      const latches = header.predecessors.filter((source) => source.order >= header.order);
      if (latches.length === 0) continue;
      const blocks = new Set([header, ...latches]);
      for (const block of blocks) if (block !== header) for (const source of block.predecessors) blocks.add(source);
      const parent = this.#innermost.get(header);
      const loop = { header, latches, blocks, parent, depth: (parent?.depth ?? 0) + 1 };
      this.loops.push(loop);
      for (const block of blocks) this.#innermost.set(block, loop);
    }
  }

  innermost(block: Block): Loop | undefined {
    return this.#innermost.get(block);
  }
}

export const exitsOf = (loop: Loop): Block[] =>
  [...loop.blocks].flatMap((block) => block.successors.filter((successor) => !loop.blocks.has(successor)));

/** Every cycle of the ordered graph has one entry. */
export function isReducible(graph: Graph): boolean {
  const dominators = DominatorTree.of(graph);
  return graph.blocks.every((block) =>
    block.successors.every((target) => target.order > block.order || dominators.dominates(target, block)),
  );
}
