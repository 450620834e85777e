/**
 * `cp.async` is a load and a store. A store just after its load would wait for it, so that the copies of a tile took
 * their turns. This pass moves each store on towards the instruction that waits for it.
 */
import { LoopForest } from "../../analysis/loops.ts";
import { Builder } from "../../ir/builder.ts";
import { closure, exitOf, orderBlocks } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { DominatorTree } from "../../ir/dominators.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, hasEffect, isPure, type Value } from "../../ir/ir.ts";
import { countUses, hasValue } from "../../ir/rewrite.ts";

/** Each holds up to four registers. */
const MAX_COPIES_IN_FLIGHT = 16;

const isCopy = (value: Value): boolean => value.op === "store" && value.data.asynchronous === true;

const endsCopies = (value: Value): boolean =>
  hasEffect(value) && !isCopy(value) && value.op !== "collective" && value.op !== "matrixProduct";

/** For each block, the next one that runs exactly as often, unless copies must end on the way there. */
function findSequels(graph: Graph): (block: Block) => Block | undefined {
  const dominators = DominatorTree.of(graph);
  const exit = exitOf(graph);
  const postDominators = DominatorTree.reversed(graph, exit);
  const loops = new LoopForest(graph);
  return (block) => {
    const next = postDominators.parent(block);
    // The exit stays empty, as later passes add ways to it.
    if (!next || next === exit) return undefined;
    if (!dominators.dominates(block, next) || loops.innermost(next) !== loops.innermost(block)) return undefined;
    const between = closure(block.successors, (each) => (each === next ? [] : each.successors));
    between.delete(next);
    return [...between].every((each) => each.order > block.order && !each.values.some(endsCopies)) ? next : undefined;
  };
}

/** The arithmetic that only prepares the data of the block's copies, which would wait for the load as well. */
function findPreparations(block: Block, uses: Uint32Array): Set<Value> {
  const own = (values: Value[]): Value[] =>
    values.filter((value) => value.block === block && isPure(value.op) && uses[value.id] === 1);
  return closure(own(block.values.filter(isCopy).map(({ args }) => args[1])), ({ args }) => own(args));
}

export const delayCopies = definePass(
  { name: "delay-copies", needs: ["ssa", "normalLoops"], leaves: ["placedCopies"] },
  (graph: Graph, { fastForms }: { readonly fastForms: boolean }): void => {
    if (!hasValue(graph, (value) => value.op === "awaitCopies" || isCopy(value))) return;
    orderBlocks(graph);
    const sequelOf = findSequels(graph);
    const uses = countUses(graph);
    const inherited = new Map<Block, Value[]>();
    for (const block of graph.blocks) {
      const b = new Builder(graph, block);
      const delayed = inherited.get(block) ?? [];
      const complete = (): void => {
        for (const value of delayed.splice(0)) b.adopt(value);
      };
      const preparations = findPreparations(block, uses);
      for (const value of block.values.splice(0)) {
        if (fastForms && (isCopy(value) || preparations.has(value))) delayed.push(value);
        else if (endsCopies(value)) complete();
        if (!delayed.includes(value) && value.op !== "awaitCopies") b.adopt(value);
        if (isCopy(value) && delayed.filter(isCopy).length >= MAX_COPIES_IN_FLIGHT) complete();
      }
      const sequel = delayed.length > 0 ? sequelOf(block) : undefined;
      if (sequel) inherited.set(sequel, delayed);
      else complete();
    }
  },
);
