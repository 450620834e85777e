/**
 * Finds the branches that lockstep cannot run: those after which threads that have parted could meet at different
 * instructions, or at one instruction in different iterations.
 */
import { closure } from "../ir/cfg.ts";
import type { Graph } from "../ir/graph.ts";
import { type Block, type Meeting, meetingOf, type Value } from "../ir/ir.ts";
import type { Divergence } from "./divergence.ts";
import { maskMatchesArrivals } from "./warp-masks.ts";

const BLOCK_BARRIER = 1;

export function findContestedForks(graph: Graph, divergence: Divergence): Block[] {
  const bits = new Map<Meeting, number>([["barrier", BLOCK_BARRIER]]);
  const bitOf = (value: Value): number => {
    const meeting = meetingOf(value);
    if (meeting === undefined || (meeting !== "barrier" && maskMatchesArrivals(value, divergence))) return 0;
    if (!bits.has(meeting)) bits.set(meeting, 1 << Math.min(bits.size, 30));
    return bits.get(meeting) ?? 0;
  };

  // What a thread can wait at next from the start of each block. No lane passes a block barrier to meet its warp.
  const held = new Map<Block, number>();
  const ahead = new Map<Block, number>();
  for (const block of graph.blocks) {
    const own = block.values.map(bitOf);
    const barrier = own.indexOf(BLOCK_BARRIER);
    held.set(
      block,
      own.reduce((all, bit) => all | bit, 0),
    );
    ahead.set(
      block,
      own.slice(0, barrier < 0 ? undefined : barrier + 1).reduce((all, bit) => all | bit, 0),
    );
  }
  const aheadOf = (block: Block): number => ahead.get(block) ?? 0;
  for (let changed = true; changed; ) {
    changed = false;
    for (const block of graph.blocks.toReversed()) {
      if ((held.get(block) ?? 0) & BLOCK_BARRIER) continue;
      const all = block.successors.reduce((set, successor) => set | aheadOf(successor), aheadOf(block));
      changed ||= all !== aheadOf(block);
      ahead.set(block, all);
    }
  }

  return graph.blocks.filter((fork) => {
    const spread = divergence.branch(fork);
    const split = spread === "block" ? 0 : spread === "warp" ? BLOCK_BARRIER : -1;
    const reunion = divergence.postDominators.parent(fork);
    return fork.successors.some((side) => {
      const rivals = fork.successors.reduce((set, other) => (other === side ? set : set | aheadOf(other)), 0);
      const contested = rivals & aheadOf(side) & split;
      if (contested === 0) return false;
      const apart = closure([side], (block) => (block === reunion ? [] : block.successors));
      return [...apart].some((block) => block !== reunion && (held.get(block) ?? 0) & contested);
    });
  });
}
