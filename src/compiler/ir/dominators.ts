import { postorder } from "./cfg.ts";
import type { Graph } from "./graph.ts";
import type { Block } from "./ir.ts";

/** Dominators, or post-dominators, by Cooper, Harvey and Kennedy's iteration. */
export class DominatorTree {
  /** By block id. */
  readonly #parent: (Block | undefined)[];
  readonly #children: Block[][];
  readonly #enter: Int32Array;
  readonly #size: Int32Array;

  /** The graph's blocks must be in order. */
  static of(graph: Graph): DominatorTree {
    return new DominatorTree(graph, graph.blocks, (block) => block.predecessors);
  }

  /** Every block but the `ignored` ones must be able to reach `exit` without them. */
  static reversed(graph: Graph, exit: Block, ignored: ReadonlySet<Block> = new Set()): DominatorTree {
    const heeded = (blocks: Block[]): Block[] => blocks.filter((block) => !ignored.has(block));
    const order = postorder(exit, (block) => heeded(block.predecessors)).reverse();
    return new DominatorTree(graph, order, (block) => heeded(block.successors));
  }

  private constructor(graph: Graph, order: readonly Block[], incoming: (block: Block) => readonly Block[]) {
    const rank = new Int32Array(graph.blockCount);
    order.forEach((block, index) => {
      rank[block.id] = index;
    });
    const parents = new Int32Array(order.length).fill(-1);
    parents[0] = 0;
    for (let changed = true; changed; ) {
      changed = false;
      for (let index = 1; index < order.length; index++) {
        let common = -1;
        for (const source of incoming(order[index])) {
          let other = rank[source.id];
          if (parents[other] < 0) continue;
          if (common < 0) common = other;
          while (common !== other) {
            if (common > other) common = parents[common];
            else other = parents[other];
          }
        }
        changed ||= parents[index] !== common;
        parents[index] = common;
      }
    }

    this.#parent = new Array(graph.blockCount);
    this.#children = new Array(graph.blockCount);
    this.#enter = new Int32Array(graph.blockCount);
    this.#size = new Int32Array(graph.blockCount).fill(1);
    for (let index = order.length - 1; index > 0; index--) {
      this.#size[order[parents[index]].id] += this.#size[order[index].id];
    }
    const nextFree = new Int32Array(graph.blockCount).fill(1);
    order.forEach((block, index) => {
      this.#children[block.id] = [];
      if (index === 0) return;
      const parent = order[parents[index]];
      this.#parent[block.id] = parent;
      this.#children[parent.id].push(block);
      this.#enter[block.id] = this.#enter[parent.id] + nextFree[parent.id];
      nextFree[parent.id] += this.#size[block.id];
    });
  }

  parent(block: Block): Block | undefined {
    return this.#parent[block.id];
  }

  children(block: Block): readonly Block[] {
    return this.#children[block.id];
  }

  /** A block dominates itself. */
  dominates(ancestor: Block, block: Block): boolean {
    const distance = this.#enter[block.id] - this.#enter[ancestor.id];
    return distance >= 0 && distance < this.#size[ancestor.id];
  }
}
