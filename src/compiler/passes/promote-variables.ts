import { addPhi, orderBlocks } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import { DominatorTree } from "../ir/dominators.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, Value, Variable } from "../ir/ir.ts";
import { rewrite } from "../ir/rewrite.ts";

/** Builds SSA from `get`s and assignments, by Cytron's method. A variable that was never set reads as zero. */
export const promoteVariables = definePass({ name: "promote-variables", leaves: ["ssa"] }, (graph: Graph): void => {
  orderBlocks(graph);
  const dominators = DominatorTree.of(graph);
  const phis = placePhis(graph, dominators);
  const current = new Map<Variable, Value | undefined>();
  const currentValue = (variable: Variable): Value => current.get(variable) ?? graph.constant(variable.type, 0);

  // Blocks to enter, and below each the values to restore on leaving it.
  const work: (Block | [Variable, Value | undefined][])[] = [graph.entry];
  for (let item = work.pop(); item; item = work.pop()) {
    if (Array.isArray(item)) {
      for (const [variable, value] of item.reverse()) current.set(variable, value);
      continue;
    }
    const shadowed: [Variable, Value | undefined][] = [];
    const define = (value: Value, variable: Variable): void => {
      shadowed.push([variable, current.get(variable)]);
      current.set(variable, value);
    };
    phis.get(item)?.forEach(define);
    for (const value of item.values) if (value.op === "get") value.replacement = currentValue(value.data);
    item.assigned?.forEach(define);
    item.assigned = undefined;
    for (const successor of item.successors) {
      const position = successor.predecessors.indexOf(item);
      for (const [variable, phi] of phis.get(successor) ?? []) phi.args[position] = currentValue(variable);
    }
    work.push(shadowed);
    for (const child of dominators.children(item)) work.push(child);
  }
  rewrite(graph, () => undefined);
});

function placePhis(graph: Graph, dominators: DominatorTree): Map<Block, Map<Variable, Value>> {
  const frontiers = new Map<Block, Set<Block>>();
  for (const join of graph.blocks) {
    if (join.predecessors.length < 2) continue;
    for (const source of join.predecessors) {
      for (
        let block: Block | undefined = source;
        block && block !== dominators.parent(join);
        block = dominators.parent(block)
      ) {
        const frontier = frontiers.get(block) ?? new Set();
        if (frontier.has(join)) break;
        frontiers.set(block, frontier.add(join));
      }
    }
  }

  // Only variables that are read in some block before being set there can need phis.
  const readers = new Map<Variable, Block[]>();
  const writers = new Map<Variable, Set<Block>>();
  for (const block of graph.blocks) {
    for (const value of block.values) {
      if (value.op === "get" && !readers.get(value.data)?.push(block)) readers.set(value.data, [block]);
    }
  }
  for (const block of graph.blocks) {
    for (const [variable, value] of block.assigned ?? []) {
      const isUnchanged = value.op === "get" && value.data === variable && value.block === block;
      if (readers.has(variable) && !isUnchanged) writers.set(variable, (writers.get(variable) ?? new Set()).add(block));
    }
  }

  const phis = new Map<Block, Map<Variable, Value>>();
  for (const [variable, blocks] of writers) {
    const [first] = blocks;
    const isAlreadySingle =
      blocks.size === 1 &&
      readers.get(variable)?.every((block) => block !== first && dominators.dominates(first, block));
    if (isAlreadySingle) continue;
    for (const block of blocks) {
      for (const join of frontiers.get(block) ?? []) {
        const placed = phis.get(join) ?? new Map<Variable, Value>();
        if (placed.has(variable)) continue;
        phis.set(join, placed.set(variable, addPhi(graph, join, variable, [])));
        blocks.add(join);
      }
    }
  }
  return phis;
}
