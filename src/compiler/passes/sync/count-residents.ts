import type { Compilation } from "../../compilation.ts";
import { Builder } from "../../ir/builder.ts";
import { exitOf, orderBlocks } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";

/** Counts the blocks that have started and ended, so that a wait on global memory knows how many could still end it. */
export const countResidents = definePass(
  { name: "count-residents", needs: ["normalLoops"] },
  (graph: Graph, { threads }: Compilation): void => {
    const b = new Builder(graph, graph.entry);
    const thread = graph.threadIndex(threads);
    const rest = graph.entry.values.splice(0);
    b.call("enter_grid", thread);
    graph.entry.values.push(...rest);
    b.block = exitOf(graph);
    b.perform("barrier");
    b.call("leave_grid", thread);
    b.jump(graph.addBlock());
    orderBlocks(graph);
  },
);
