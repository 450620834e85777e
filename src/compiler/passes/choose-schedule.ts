/**
 * Decides how threads wait for each other. Running in lockstep is right unless threads that a branch has parted could
 * meet at different instructions, or at one instruction in different iterations. Needs normalised loops.
 */
import { Divergence } from "../analysis/divergence.ts";
import { maskMatchesArrivals } from "../analysis/warp-masks.ts";
import { closure } from "../ir/cfg.ts";
import { annotate, type Block, synchronises, type Value } from "../ir/ir.ts";
import { valuesWhere } from "../ir/rewrite.ts";
import type { Kernel } from "../kernel.ts";
import { exitOf } from "./normalise-loops.ts";

const BLOCK_BARRIER = 1;

export function chooseSchedule(kernel: Kernel): void {
  const { graph, target } = kernel;
  const waits = valuesWhere(graph, synchronises);
  if (target.warpSubgroups && target.subgroupIds && kernel.fastForms && benefitsFromWarps(kernel, waits)) {
    kernel.schedule = "subgroups";
  }
  if (waits.length === 0) return;
  const poll = waits.find(({ op }) => op === "yield" || op === "suspend");
  if (poll) kernel.note("phase-loop", poll.place, "this waits for another thread, which must be given turns");
  if (poll || !kernel.fastForms) {
    kernel.schedule = "phases";
    return;
  }
  const divergence = new Divergence(graph, exitOf(graph));
  const parting = findUnsafeBranch(kernel, divergence);
  if (parting) {
    kernel.schedule = "phases";
    const reason = "threads that part here may meet at different barriers or warp operations";
    kernel.note("phase-loop", parting.place, reason);
    return;
  }
  // Where whole warps arrive together, the mask alone says who takes part.
  for (const wait of kernel.threads % 32 === 0 ? waits : []) {
    if (wait.op === "collective" && !divergence.splitsWarps.has(wait.block as Block))
      annotate(wait, { needsMembers: false });
  }
}

/** Narrow global stores count too: neighbouring lanes merge theirs into words. */
function benefitsFromWarps({ graph, threads }: Kernel, waits: readonly Value[]): boolean {
  const mayMerge = (value: Value): boolean =>
    value.op === "store" && value.data.bytes < 4 && value.data.regions?.[0].kind === "allocation" && threads % 32 === 0;
  return waits.some(({ op }) => op === "collective" || op === "lockstep") || valuesWhere(graph, mayMerge).length > 0;
}

/** Instructions that can meet each other have the same name here. */
export function meetingName(value: Value): string | undefined {
  if (value.op === "collective") return value.data.opportunistic ? undefined : value.data.fn.name;
  return value.op === "barrier" || value.op === "warpSync" ? value.op : undefined;
}

function findUnsafeBranch({ graph }: Kernel, divergence: Divergence): Block | undefined {
  const forks = graph.blocks.filter((block) => block.condition);
  const bits = new Map([["barrier", BLOCK_BARRIER]]);
  const bitOf = (value: Value): number => {
    const name = meetingName(value);
    if (name === undefined || (name !== "barrier" && maskMatchesArrivals(value, divergence))) return 0;
    if (!bits.has(name)) bits.set(name, 1 << Math.min(bits.size, 30));
    return bits.get(name) ?? 0;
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

  return forks.find((fork) => {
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
