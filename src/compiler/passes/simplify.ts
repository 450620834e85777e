/** Folds constants and branches, shares equal values, and removes dead code. */

import { detach, moveBranch, orderBlocks, setBranch } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { type Block, hasEffect, resolve, type Value } from "../ir/ir.ts";
import { resolveArguments, rewriteBlock } from "../ir/rewrite.ts";
import { SharingBuilder } from "../ir/sharing.ts";

/** Each round may open the way for another, but past a few there is little to gain. */
const MAX_ROUNDS = 6;

export const simplify = definePass(
  { name: "simplify", needs: ["ssa"], breaks: ["normalLoops"] },
  (graph: Graph): void => {
    for (let round = 0, changed = true; changed && round < MAX_ROUNDS; round++) {
      orderBlocks(graph);
      const b = new SharingBuilder(graph);
      changed = false;
      for (const block of graph.blocks) {
        removeTrivialPhis(block);
        rewriteBlock(b, block, () => undefined);
      }
      for (const block of graph.blocks) changed = foldBranch(block) || changed;
      if (changed) orderBlocks(graph);
      for (const block of graph.blocks) changed = removeTrivialPhis(block) || changed;
    }
    mergeBlocks(graph);
    removeDeadCode(graph);
  },
);

function removeTrivialPhis(block: Block): boolean {
  const count = block.phis.length;
  if (count === 0) return false;
  block.phis = block.phis.filter((phi) => {
    resolveArguments(phi);
    const first = phi.args.find((arg) => arg !== phi);
    if (phi.args.every((arg) => arg === phi || arg === first)) phi.replacement = first;
    return !phi.replacement;
  });
  return block.phis.length < count;
}

function foldBranch(block: Block): boolean {
  const { condition, cases, successors } = block;
  if (condition?.op !== "const") return false;
  const index = cases ? cases.findIndex((numbers) => numbers.includes(Number(condition.data))) : condition.data ? 0 : 1;
  const taken = successors.at(index) as Block;
  for (const successor of successors) if (successor !== taken) detach(block, successor);
  setBranch(block, [taken]);
  return true;
}

function mergeBlocks(graph: Graph): void {
  for (const block of graph.blocks) {
    while (block.successors.length === 1 && block.successors[0].predecessors.length === 1) {
      const [next] = block.successors;
      for (const phi of next.phis) phi.replacement = phi.args[0];
      for (const value of next.values) {
        value.block = block;
        block.values.push(value);
      }
      moveBranch(next, block);
    }
  }
  orderBlocks(graph);
}

function removeDeadCode(graph: Graph): void {
  const live = new Uint8Array(graph.valueCount);
  const work: Value[] = [];
  const mark = (value: Value): void => {
    if (!live[value.id]) work.push(value);
    live[value.id] = 1;
  };
  for (const block of graph.blocks) {
    block.condition &&= resolve(block.condition);
    if (block.condition) mark(block.condition);
    for (const value of block.values) if (hasEffect(value)) mark(value);
  }
  for (let value = work.pop(); value; value = work.pop()) {
    resolveArguments(value);
    value.args.forEach(mark);
  }
  for (const block of graph.blocks) {
    block.phis = block.phis.filter((phi) => live[phi.id]);
    block.values = block.values.filter((value) => live[value.id]);
  }
}
