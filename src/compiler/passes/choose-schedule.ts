/**
 * Decides how threads wait for each other. Running in lockstep is right unless threads that a branch has parted could
 * meet at different instructions, or at one instruction in different iterations.
 */
import { Divergence } from "../analysis/divergence.ts";
import { isNarrowStore } from "../analysis/store-runs.ts";
import { maskMatchesArrivals } from "../analysis/warp-masks.ts";
import type { Compilation } from "../compilation.ts";
import { closure, exitOf } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { type Block, type Meeting, meetingOf, synchronises, type Value } from "../ir/ir.ts";
import { hasValue, rewrite, valuesWhere } from "../ir/rewrite.ts";
import type { Schedule } from "../ir/schedule.ts";

const BLOCK_BARRIER = 1;

export const chooseSchedule = definePass(
  { name: "choose-schedule", needs: ["ssa", "normalLoops", "resolvedAddresses", "expandedMatrices"] },
  (graph: Graph, compilation: Compilation): Schedule => {
    const { target, threads, threadsPerInvocation, report } = compilation;
    const kind = chooseKind(graph, compilation);
    if (threadsPerInvocation > 1) {
      const reason = `a workgroup has at most ${target.maxInvocations} invocations, so each runs ${threadsPerInvocation} threads`;
      report.note("folded-threads", undefined, reason);
    }
    // Warps never straddle the slots of a folded block, nor end in a partial subgroup.
    const inWholeWarps = threadsPerInvocation > 1 || kind === "subgroups";
    const invocations = inWholeWarps ? Math.ceil(threads / threadsPerInvocation / 32) * 32 : threads;
    return { kind, invocations, resumable: hasValue(graph, ({ op }) => op === "suspend") };
  },
);

function chooseKind(graph: Graph, { target, threads, fastForms, report }: Compilation): Schedule["kind"] {
  const waits = valuesWhere(graph, synchronises);
  const usesSubgroups = target.warpSubgroups && target.subgroupIds && fastForms && benefitsFromWarps(graph, threads);
  const lockstep = usesSubgroups ? "subgroups" : "exchange";
  if (waits.length === 0) return lockstep;
  const poll = waits.find(({ op }) => op === "yield" || op === "suspend");
  if (poll) report.note("phase-loop", poll.place, "this waits for another thread, which must be given turns");
  if (poll || !fastForms) return "phases";
  const divergence = new Divergence(graph, exitOf(graph));
  const parting = findUnsafeBranch(graph, divergence);
  if (parting) {
    report.note(
      "phase-loop",
      parting.place,
      "threads that part here may meet at different barriers or warp operations",
    );
    return "phases";
  }
  if (threads % 32 === 0 && waits.some(({ op }) => op === "collective")) trustMasks(graph, divergence);
  return lockstep;
}

/** Where whole warps arrive together, the mask alone says who takes part. */
function trustMasks(graph: Graph, { splitsWarps }: Divergence): void {
  rewrite(graph, (b, value) =>
    value.op === "collective" && value.data.needsMembers && !splitsWarps.has(b.block)
      ? b.amend(value, { ...value.data, needsMembers: false })
      : undefined,
  );
}

/** Narrow stores count too: neighbouring lanes merge theirs into words. */
function benefitsFromWarps(graph: Graph, threads: number): boolean {
  const mayMerge = (value: Value): boolean =>
    isNarrowStore(value) && value.data.regions?.[0].kind !== "local" && threads % 32 === 0;
  return hasValue(graph, (value) => value.op === "collective" || value.op === "lockstep" || mayMerge(value));
}

function findUnsafeBranch(graph: Graph, divergence: Divergence): Block | undefined {
  const forks = graph.blocks.filter((block) => block.condition);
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
