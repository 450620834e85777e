/**
 * A tiled product ends each turn by copying the next tile, and CUDA hides that wait behind other blocks. Ours need so
 * many registers that there may be none, so the copy's load starts ahead of the products instead. It may cross barriers
 * and its own guard, as the kernel never writes the array and WebGPU keeps the index inside it.
 */
import { LoopForest } from "../../analysis/loops.ts";
import { closure, orderBlocks } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { DominatorTree } from "../../ir/dominators.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, hasEffect, isAccess, isPure, type Value, type ValueOf } from "../../ir/ir.ts";
import { valuesWhere } from "../../ir/rewrite.ts";
import { productOf } from "./runs.ts";
import { gathersRows } from "./share-rows.ts";

/** They hold registers all through the run. */
const MAX_EARLY_BYTES = 128;

/** The first product of the block's last run. */
function startOfLastRun({ values }: Block): Value | undefined {
  const upToLast = values.slice(0, values.findLastIndex(productOf) + 1);
  const before = upToLast.findLastIndex((value) => hasEffect(value) && !productOf(value) && !gathersRows(value));
  return upToLast.slice(before + 1).find(productOf);
}

export const prefetchCopies = definePass(
  { name: "prefetch-copies", needs: ["resolvedAddresses", "normalLoops", "expandedMatrices"] },
  (graph: Graph): void => {
    const accesses = valuesWhere(graph, isAccess);
    const copies = accesses.filter(
      (access): access is ValueOf<"load"> => access.op === "load" && !!access.data.asynchronous,
    );
    if (copies.length === 0) return;
    orderBlocks(graph);
    const dominators = DominatorTree.of(graph);
    const loops = new LoopForest(graph);
    const written = new Set(accesses.flatMap(({ op, data }) => (op === "load" ? [] : (data.regions ?? []))));
    const findRun = (load: Value): Value | undefined => {
      const loop = loops.innermost(load.block as Block);
      for (let block = load.block; block && loop && loops.innermost(block) === loop; block = dominators.parent(block)) {
        const start = startOfLastRun(block);
        if (start) return isAfter(load, start) ? start : undefined;
      }
      return undefined;
    };
    const isAfter = (value: Value, start: Value): boolean => {
      const [block, home] = [value.block, start.block as Block];
      if (block !== home) return !!block && dominators.dominates(home, block);
      return home.values.indexOf(value) >= home.values.indexOf(start);
    };

    const earlyBytes = new Map<Value, number>();
    for (const load of copies) {
      const { regions = [], bytes } = load.data;
      const start =
        regions.length === 1 && regions[0].kind === "allocation" && !written.has(regions[0]) && findRun(load);
      if (!start || (earlyBytes.get(start) ?? 0) + bytes > MAX_EARLY_BYTES) continue;
      const moved = closure<Value>([load], ({ args }) => args.filter((arg) => isAfter(arg, start)));
      if ([...moved].some((value) => value !== load && !isPure(value.op))) continue;
      earlyBytes.set(start, (earlyBytes.get(start) ?? 0) + bytes);
      const inOrder = graph.blocks.flatMap(({ values }) => values.filter((value) => moved.has(value)));
      for (const block of new Set(inOrder.map((value) => value.block as Block)))
        block.values = block.values.filter((value) => !moved.has(value));
      const home = start.block as Block;
      home.values.splice(home.values.indexOf(start), 0, ...inOrder);
      for (const value of inOrder) value.block = home;
    }
  },
);
