/** CUDA's graphs. Launching one issues its nodes in an order that respects its edges. */
import type { Blocking } from "../channel.ts";
import { check } from "./errors.ts";

/** As in `cudaGraphNodeType`. */
export const NodeType = { kernel: 0, copy: 1, fill: 2, host: 3, graph: 4, empty: 5, allocate: 10, free: 11 } as const;

/** Work for a stream, already checked, which can be issued now or later and any number of times. */
export interface Work {
  readonly type: number;
  issue(stream: number): Blocking;
}

export interface GraphNode {
  work: Work;
  readonly after: Set<GraphNode>;
}

export class Graph {
  readonly nodes: GraphNode[] = [];

  add(work: Work, after: Iterable<GraphNode>): GraphNode {
    const node = { work, after: new Set(after) };
    this.nodes.push(node);
    return node;
  }

  /** The nodes that no other follows. */
  leaves(): GraphNode[] {
    const followed = new Set(this.nodes.flatMap(({ after }) => [...after]));
    return this.nodes.filter((node) => !followed.has(node));
  }

  clone(): Graph {
    const clone = new Graph();
    const copies = new Map(this.nodes.map((node) => [node, clone.add(node.work, [])]));
    for (const [{ after }, copy] of copies) for (const each of after) copy.after.add(copies.get(each) as GraphNode);
    return clone;
  }

  /** Each node's work as it is now, in an order to issue it. */
  schedule(): Map<GraphNode, Work> {
    const order = new Map<GraphNode, Work>();
    while (order.size < this.nodes.length) {
      const before = order.size;
      for (const node of this.nodes) if ([...node.after].every((each) => order.has(each))) order.set(node, node.work);
      // Otherwise the edges make a circle.
      check(order.size > before);
    }
    return order;
  }
}

export function workOfAll(schedule: ReadonlyMap<GraphNode, Work>): Work {
  const works = [...schedule.values()];
  return {
    type: NodeType.graph,
    *issue(stream) {
      for (const work of works) yield* work.issue(stream);
    },
  };
}
