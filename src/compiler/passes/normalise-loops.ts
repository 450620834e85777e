/**
 * Leaves a reducible graph that ends in one empty block, in which each loop has a way out and one latch, which is in no
 * inner loop. A cycle with several entries gets a dispatcher, and only that cycle pays for it.
 */
import { findCycles } from "../analysis/cycles.ts";
import { DominatorTree } from "../analysis/dominators.ts";
import { exitsOf, LoopForest } from "../analysis/loops.ts";
import { Builder } from "../ir/builder.ts";
import { addPhi, detach, funnel, link, orderBlocks, splitEdge } from "../ir/cfg.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block } from "../ir/ir.ts";
import type { Kernel } from "../kernel.ts";

export function normaliseLoops(kernel: Kernel): void {
  const { graph } = kernel;
  orderBlocks(graph);
  if (!isReducible(graph)) {
    makeReducible(kernel);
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
    b.block.condition = b.eq(graph.word({ kind: "zero" }), 0);
    link(b.block, exit);
  }
  orderBlocks(graph);
}

export const exitOf = (graph: Graph): Block => graph.blocks.find((block) => block.successors.length === 0) as Block;

function isReducible(graph: Graph): boolean {
  const dominators = DominatorTree.of(graph);
  return graph.blocks.every((block) =>
    block.successors.every((target) => target.order > block.order || dominators.dominates(target, block)),
  );
}

function makeReducible(kernel: Kernel): void {
  const regions = [[...kernel.graph.blocks]];
  for (const region of regions) {
    for (const cycle of findCycles(region, (block) => block.successors)) {
      const members = new Set(cycle);
      const entries = cycle.filter((block) => block.predecessors.some((source) => !members.has(source)));
      if (entries.length > 1) {
        const place = entries[0].values[0]?.place ?? entries[0].place;
        if (kernel.schedule !== "phases") kernel.note("dispatch-loop", place, "this loop has several entries");
        addDispatcher(kernel.graph, entries);
      }
      regions.push(entries.length > 1 ? cycle : cycle.filter((block) => block !== entries[0]));
    }
  }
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
  entries.forEach((entry, number) => {
    entry.phis.forEach((phi, index) => {
      phi.args = edges.map((edge) => (edge.number === number ? edge.incoming[index] : graph.constant(phi.type, 0)));
      phi.block = dispatcher;
      phi.max = 0xffffffff;
      dispatcher.phis.push(phi);
    });
    entry.phis = [];
  });
  const numbers = edges.map(({ number }) => graph.constant("u32", number));
  const next = addPhi(graph, dispatcher, { type: "u32", name: "next" }, numbers);
  new Builder(graph, dispatcher).switch(next, entries.entries(), entries[entries.length - 1]);
}
