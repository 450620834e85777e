/**
 * Browsers add a 64-bit counter to each loop that they cannot see to be finite, so a counted loop gets a counter of the
 * form that they know. If the count is exact, the loop's own test moves to it: drivers then see one test, and unroll.
 */
import { type Count, countOf, endsSoon } from "../analysis/counted-loops.ts";
import { type Loop, LoopForest } from "../analysis/loops.ts";
import { orderBlocks } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import { SIGNED_MAX } from "../ir/facts.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, Value } from "../ir/ir.ts";
import { type Counter, Flags } from "../ir/tree.ts";

function testTurn(graph: Graph, loop: Loop, { test, comparison, passes }: Count, turn: Value): void {
  const flags = new Flags(graph);
  const staysIfTrue = loop.blocks.has(test.successors[0]);
  const other = test.condition === comparison ? undefined : test.condition?.args.find((part) => part !== comparison);
  const next = graph.create("add", "u32", [turn, graph.constant("u32", 1)], undefined);
  const stays = flags.logic("ult", next, graph.constant("u32", passes + 1));
  test.condition = flags.both(other && (staysIfTrue ? other : flags.logic("not", other)), stays);
  if (!staysIfTrue) test.successors.reverse();
}

/** Gives the counters by the loops' headers. It is the last pass over the graph, as its tests are in no block. */
export const countLoops = definePass(
  { name: "count-loops", needs: ["normalLoops", "loweredWaits"] },
  (graph: Graph): ReadonlyMap<Block, Counter> => {
    const counters = new Map<Block, Counter>();
    for (const loop of new LoopForest(graph).loops) {
      const count = countOf(loop);
      const isCounted = count && count.passes < SIGNED_MAX;
      if (!isCounted && !endsSoon(loop)) continue;
      const turn = graph.create("turn", "u32", [], undefined);
      if (isCounted && count.isExact) testTurn(graph, loop, count, turn);
      counters.set(loop.header, { turn, limit: isCounted ? count.passes + 1 : 0xffffffff });
    }
    if (counters.size > 0) orderBlocks(graph);
    return counters;
  },
);
