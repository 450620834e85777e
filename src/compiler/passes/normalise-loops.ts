/**
 * Leaves a reducible graph that ends in one empty block, in which each loop has a way out and one latch, which is in no
 * inner loop. A cycle with several entries gets a dispatcher, and only that cycle pays for it.
 */

import { findCycles } from "../analysis/cycles.ts";
import { exitsOf, isReducible, LoopForest } from "../analysis/loops.ts";
import { Builder } from "../ir/builder.ts";
import { addPhi, detach, funnel, link, orderBlocks, splitEdge } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import { demoteLiveValues } from "../ir/demote.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, Value } from "../ir/ir.ts";
import { resolveUses } from "../ir/rewrite.ts";
import type { Report } from "../report.ts";
import { promoteVariables } from "./promote-variables.ts";

/** A tangle of jumps, such as a generated state machine, would otherwise nest deeper than WGSL allows. */
const MAX_NESTED_DISPATCHERS = 3;

/** Without a `report`, the cycles are taken for the compiler's own. */
export const normaliseLoops = definePass(
  { name: "normalise-loops", needs: ["ssa"], leaves: ["normalLoops"] },
  (graph: Graph, report?: Report): void => {
    orderBlocks(graph);
    if (!isReducible(graph)) {
      makeReducible(graph, report);
      orderBlocks(graph);
    }
    const ends = graph.blocks.filter((block) => block.successors.length === 0);
    const forest = new LoopForest(graph);
    const endless = new Set(forest.loops.filter((loop) => exitsOf(loop).length === 0));
    const exit = graph.addBlock();
    for (const end of ends) link(end, exit);
    for (const loop of forest.loops) {
      const { header, latches } = loop;
      let latch = latches.length > 1 ? funnel(graph, latches, header) : latches[0];
      if (latches.length === 1 && forest.innermost(latch) !== loop) latch = splitEdge(graph, latch, header);
      if (!endless.has(loop)) continue;
      // WGSL refuses a loop with no way out, so it gets one that is never taken.
      const b = new Builder(graph, splitEdge(graph, latch, header));
      b.block.condition = b.ne(graph.word({ kind: "zero" }), 1);
      link(b.block, exit);
    }
    orderBlocks(graph);
  },
);

function makeReducible(graph: Graph, report: Report | undefined): void {
  const regions = [{ blocks: [...graph.blocks], dispatchers: 0 }];
  for (const { blocks, dispatchers } of regions) {
    for (const cycle of findCycles(blocks, (block) => block.successors)) {
      const members = new Set(cycle);
      const entries = cycle.filter((block) => block.predecessors.some((source) => !members.has(source)));
      if (entries.length === 1) {
        regions.push({ blocks: cycle.filter((block) => block !== entries[0]), dispatchers });
        continue;
      }
      const place = entries[0].values[0]?.place ?? entries[0].place;
      report?.note("dispatch-loop", place, "this loop has several entries");
      if (dispatchers === MAX_NESTED_DISPATCHERS) {
        flatten(graph, members, entries);
        continue;
      }
      addDispatcher(graph, entries);
      regions.push({ blocks: cycle, dispatchers: dispatchers + 1 });
    }
  }
}

/** Sends every jump backwards through one dispatcher too, so that no loop is left inside it. */
function flatten(graph: Graph, members: ReadonlySet<Block>, entries: readonly Block[]): void {
  const isJumpedBackTo = (block: Block): boolean =>
    block.predecessors.some((source) => members.has(source) && source.order >= block.order);
  const targets = new Set([...entries, ...[...members].filter(isJumpedBackTo)]);
  demoteLiveValues(graph, targets, {
    read: (b, variable) => b.get(variable),
    write: (b, variable, value) => b.set(variable, value),
  });
  addDispatcher(graph, [...targets]);
  promoteVariables(graph);
}

/** Sends every edge into `entries` through one block, which takes over their phis and switches on where to go. */
function addDispatcher(graph: Graph, entries: readonly Block[]): void {
  const dispatcher = graph.addBlock("dispatch");
  const edges = entries.flatMap((entry, number) =>
    [...entry.predecessors].map((source) => {
      const stub = splitEdge(graph, source, entry);
      const incoming = detach(stub, entry);
      stub.successors = [];
      link(stub, dispatcher);
      return { number, incoming };
    }),
  );
  // Only one entry is taken at a time, so their phis for one register can be one phi.
  const merged = new Map<string, Value>();
  entries.forEach((entry, number) => {
    const taken = new Set<string>();
    entry.phis.splice(0).forEach((phi, index) => {
      let key = `${phi.type} ${phi.name}`;
      while (taken.has(key)) key += "'";
      taken.add(key);
      const unused = graph.constant(phi.type, 0);
      const shared =
        merged.get(key) ??
        addPhi(
          graph,
          dispatcher,
          phi,
          edges.map(() => unused),
        );
      merged.set(key, shared);
      edges.forEach((edge, position) => {
        if (edge.number === number) shared.args[position] = edge.incoming[index];
      });
      phi.replacement = shared;
    });
  });
  const numbers = edges.map(({ number }) => graph.constant("u32", number));
  const next = addPhi(graph, dispatcher, { type: "u32", name: "next" }, numbers);
  new Builder(graph, dispatcher).switch(next, entries.entries(), entries[entries.length - 1]);
  resolveUses(graph);
}
