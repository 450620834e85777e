/** What decides when a loop ends: by data, by control and through memory. Needs normalised loops. */

import { closure } from "../ir/cfg.ts";
import { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, MemoryAccess, Value } from "../ir/ir.ts";
import type { Loop } from "./loops.ts";
import { isRead, isWrite, mayAlias } from "./rivals.ts";

/** A backward slice of one loop. */
export interface Slice {
  readonly values: ReadonlySet<Value>;
  readonly branches: ReadonlySet<Block>;
}

export const valuesOf = (loop: Loop): Value[] => [...loop.blocks].flatMap((block) => block.values);

export class Steering {
  readonly postDominators: DominatorTree;
  /** The branches that decide whether each block runs. */
  readonly #controllers = new Map<Block, Block[]>();

  constructor(graph: Graph, exit: Block) {
    this.postDominators = DominatorTree.reversed(graph, exit);
    for (const fork of graph.blocks.filter(({ condition }) => condition)) {
      const reunion = this.postDominators.parent(fork);
      for (const side of fork.successors) {
        let block: Block | undefined = side;
        for (; block && block !== reunion; block = this.postDominators.parent(block)) {
          if (!this.#controllers.get(block)?.push(fork)) this.#controllers.set(block, [fork]);
        }
      }
    }
  }

  /** The blocks that decide which argument a phi takes. A branch whose sides all bring it the same one does not. */
  #choosersOf({ args, block }: Value, { header, blocks }: Loop): readonly Block[] {
    const { predecessors } = block as Block;
    const choices = new Set(args);
    if (choices.size === args.length) return predecessors;
    const ways = [...choices].map((choice) =>
      closure(
        predecessors.filter((_, edge) => args[edge] === choice),
        (each) => (each === header || !blocks.has(each) ? [] : each.predecessors),
      ),
    );
    const candidates = closure(predecessors, (each) => (blocks.has(each) && this.#controllers.get(each)) || []);
    return [...candidates].filter((fork) => ways.filter((way) => way.has(fork)).length > 1);
  }

  /** All in the loop that its exits, its repeating and `roots` depend on. */
  slice(loop: Loop, roots: readonly Value[] = []): Slice {
    const values = new Set<Value>();
    const branches = new Set<Block>();
    const reached = new Set<Block>();
    const work: (() => void)[] = [];
    let writes: MemoryAccess[] = valuesOf(loop).filter(isWrite);

    const addBlock = (block: Block): void => {
      if (reached.has(block)) return;
      reached.add(block);
      work.push(() => this.#controllers.get(block)?.forEach(addBranch));
    };
    const addBranch = (block: Block): void => {
      if (!loop.blocks.has(block)) return;
      addBlock(block);
      if (!block.condition) return;
      branches.add(block);
      addValue(block.condition);
    };
    const addValue = (value: Value): void => {
      const { block } = value;
      if (!block || !loop.blocks.has(block) || values.has(value)) return;
      values.add(value);
      work.push(() => {
        value.args.forEach(addValue);
        addBlock(block);
        if (value.op === "phi") this.#choosersOf(value, loop).forEach(addBranch);
        if (!isRead(value)) return;
        for (const write of writes) if (mayAlias(value, write)) addValue(write);
        writes = writes.filter((write) => !values.has(write));
      });
    };

    for (const block of loop.blocks) if (block.successors.some((next) => !loop.blocks.has(next))) addBranch(block);
    // Where every way round leads to the same exit, as out of an inner loop, no exit depends on which is taken.
    loop.latches.forEach(addBranch);
    roots.forEach(addValue);
    for (const step of work) step();
    return { values, branches };
  }
}
