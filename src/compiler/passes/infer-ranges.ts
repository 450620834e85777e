import { deriveFacts, smear } from "../ir/facts.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, Value } from "../ir/ir.ts";

/**
 * Carries bounds and alignment through phis, which a single forward look cannot. It starts from what enters each loop
 * and widens until nothing changes. The blocks must be in order.
 */
export function inferRanges(graph: Graph): void {
  const widenings = new Uint8Array(graph.valueCount);
  const merge = (phi: Value, block: Block, first: boolean): boolean => {
    const args = first ? phi.args.filter((_, at) => block.predecessors[at].order < block.order) : [phi, ...phi.args];
    const max = args.reduce((most, arg) => Math.max(most, arg.max), 0);
    const lowZeros = args.reduce((least, arg) => Math.min(least, arg.lowZeros), 32);
    if (max === phi.max && lowZeros === phi.lowZeros) return false;
    const grew = !first && max > phi.max;
    phi.max = !grew ? max : widenings[phi.id]++ === 0 ? smear(max) : 0xffffffff;
    phi.lowZeros = lowZeros;
    return true;
  };
  if (graph.blocks.every((block) => block.phis.length === 0)) return;
  for (let first = true, changed = true; changed; first = false) {
    changed = first;
    for (const block of graph.blocks) {
      for (const phi of block.phis)
        if (phi.type === "u32" || phi.type === "u64") changed = merge(phi, block, first) || changed;
      block.values.forEach(deriveFacts);
    }
  }
}
