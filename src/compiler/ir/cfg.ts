/** Edits to the edges between blocks that keep phis in step. */
import type { Graph } from "./graph.ts";
import { type Block, resolve, type Value } from "./ir.ts";

/** The caller extends the target's phis, if it has any. */
export function link(from: Block, to: Block): void {
  from.successors.push(to);
  to.predecessors.push(from);
}

/** Removes the target's side of an edge, and gives what its phis took from it. */
export function detach(from: Block, to: Block): Value[] {
  const index = to.predecessors.indexOf(from);
  to.predecessors.splice(index, 1);
  return to.phis.map((phi) => phi.args.splice(index, 1)[0]);
}

/** Puts an empty block on an edge. */
export function splitEdge(graph: Graph, from: Block, to: Block): Block {
  const middle = graph.addBlock();
  from.successors[from.successors.indexOf(to)] = middle;
  to.predecessors[to.predecessors.indexOf(from)] = middle;
  middle.predecessors.push(from);
  middle.successors.push(to);
  return middle;
}

/** Gives `to` the branch and the successors of `from`, which is left with none. */
export function moveBranch(from: Block, to: Block): void {
  for (const successor of from.successors) successor.predecessors[successor.predecessors.indexOf(from)] = to;
  setBranch(to, from.successors, from.condition, from.cases);
  to.place = from.place;
  setBranch(from, []);
}

/** Changes only this block's side of its edges. */
export function setBranch(block: Block, successors: Block[], condition?: Value, cases?: number[][]): void {
  block.successors = successors;
  block.condition = condition;
  block.cases = cases;
}

/** The one block that ends a graph with normal loops. */
export const exitOf = (graph: Graph): Block => graph.blocks.find((block) => block.successors.length === 0) as Block;

/** Moves the values from `index` on, and the branch, to a new block. The two are left unlinked. */
export function splitBlock(graph: Graph, block: Block, index: number): Block {
  const tail = graph.addBlock();
  tail.values = block.values.splice(index);
  for (const value of tail.values) value.block = tail;
  moveBranch(block, tail);
  return tail;
}

export function addPhi(graph: Graph, block: Block, like: Pick<Value, "type" | "name">, args: Value[]): Value {
  const phi = graph.create("phi", like.type, args, undefined);
  phi.block = block;
  phi.name = like.name;
  block.phis.push(phi);
  return phi;
}

/** Routes the edges from `sources` to `target` through one new block. */
export function funnel(graph: Graph, sources: readonly Block[], target: Block): Block {
  const merged = graph.addBlock();
  const incoming = sources.map((source) => {
    source.successors[source.successors.indexOf(target)] = merged;
    merged.predecessors.push(source);
    return detach(source, target);
  });
  link(merged, target);
  target.phis.forEach((phi, index) => {
    const args = incoming.map((values) => resolve(values[index]));
    phi.args.push(args.every((arg) => arg === args[0]) ? args[0] : addPhi(graph, merged, phi, args));
  });
  return merged;
}

/** Depth-first postorder, without recursion: kernels can be tens of thousands of blocks deep. */
export function postorder<Node>(root: Node, next: (node: Node) => readonly Node[]): Node[] {
  const result: Node[] = [];
  const seen = new Set([root]);
  const stack = [{ node: root, remaining: [...next(root)] }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const node = top.remaining.pop();
    if (node === undefined) {
      result.push(top.node);
      stack.pop();
    } else if (!seen.has(node)) {
      seen.add(node);
      stack.push({ node, remaining: [...next(node)] });
    }
  }
  return result;
}

/** Sorts the blocks into reverse postorder and drops those that cannot be reached. */
export function orderBlocks(graph: Graph): void {
  const all = graph.blocks;
  for (const block of all) block.order = -1;
  graph.blocks = postorder(graph.entry, (block) => block.successors).reverse();
  graph.blocks.forEach((block, order) => {
    block.order = order;
  });
  for (const block of all) {
    if (block.order < 0) for (const successor of block.successors) if (successor.order >= 0) detach(block, successor);
  }
}

/** Everything that `next` leads to from `roots`, and the roots. */
export function closure<Node>(roots: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const found = new Set(roots);
  for (const node of found) for (const other of next(node)) found.add(other);
  return found;
}
