import { faultAt, partyOf } from "../machine/faults.ts";
import type { BasicBlock } from "../machine/flow.ts";
import { firstLane, forEachLane, hex, lanesWhere, WARP_SIZE } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Block, Observer, Op, Warp } from "../machine/state.ts";
import { Reporter } from "./reporter.ts";

interface Arrival {
  readonly warp: Warp;
  readonly lane: number;
  readonly op: Op;
}

/** `__syncthreads()` is aligned: it requires all threads to execute the very same instruction. */
const isAligned = ({ statement }: Op): boolean =>
  statement.kind === "instruction" && (statement.opcode === "bar" || statement.modifiers.includes("aligned"));

const arrivalsOf = (warp: Warp): Arrival[] =>
  warp.paths.flatMap(({ wait, mask }) =>
    wait && isAligned(wait.op) ? [{ warp, lane: firstLane(mask), op: wait.op }] : [],
  );

function leadsTo(from: Op, to: Op): boolean {
  if (from.basicBlock === to.basicBlock && from.pc < to.pc) return true;
  const reached = new Set<BasicBlock>(from.basicBlock.successors);
  for (const block of reached) for (const successor of block.successors) reached.add(successor);
  return reached.has(to.basicBlock);
}

/** Finds barriers under divergence, and member masks that do not describe the lanes that use them. */
export class SynchronisationChecker implements Observer {
  readonly #reporter: Reporter;
  /** For each thread of a block, its latest access to memory since the block last met. */
  readonly #latestAccesses = new Map<Block, { readonly any: Op[]; readonly shared: Op[] }>();

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
  }

  blockStarted(block: Block): void {
    this.#latestAccesses.set(block, { any: [], shared: [] });
  }

  accessed(warp: Warp, lane: number, { space }: Region): void {
    const latest = this.#latestAccesses.get(warp.block);
    if (!latest || space === "local") return;
    latest.any[WARP_SIZE * warp.index + lane] = warp.op;
    if (space === "shared") latest.shared[WARP_SIZE * warp.index + lane] = warp.op;
  }

  lanesArrived(warp: Warp, lanes: number): void {
    const { members, op } = warp;
    const first = members[firstLane(lanes)];
    const allAgree = lanesWhere(lanes & first, (lane) => members[lane] === first) === lanes;
    if (allAgree) return;
    forEachLane(lanes, (lane) => {
      const mask = members[lane];
      const dissenters = lanesWhere(mask & lanes, (other) => members[other] !== mask);
      if ((mask >> lane) & 1 && dissenters === 0) return;
      const other = firstLane(dissenters);
      const problem = (mask >> lane) & 1 ? `names lane ${other}, which passes ${hex(members[other])}` : "leaves it out";
      const message = `lane ${lane} passes the member mask ${hex(mask)}, which ${problem}`;
      this.#reporter.report(Reporter.keyOf("warp-mask", op), () => faultAt(warp, lane, op, "warp-mask", message));
    });
  }

  barrierReached(warp: Warp): void {
    this.#requireOneInstruction(arrivalsOf(warp));
  }

  barrierPassed(block: Block, id: number, waiting: readonly Warp[]): void {
    if (block.barrier(id).expected !== 0) return;
    const arrivals = waiting.flatMap(arrivalsOf);
    this.#requireOneInstruction(arrivals);
    if (arrivals.length > 0) this.#findBypass(block, arrivals[0]);
    this.blockStarted(block);
  }

  #requireOneInstruction(arrivals: readonly Arrival[]): void {
    const [first] = arrivals;
    const other = arrivals.find(({ op }) => op !== first.op);
    if (other) this.#report(first, other, "divergent barrier: other threads of the block wait at a different one");
  }

  /**
   * Threads may leave before a barrier, but not go round it to the code that follows. A compiler may merge an early
   * return's last store with the kernel's own, so a whole warp that leaves is suspect only if it uses shared memory.
   */
  #findBypass(block: Block, arrival: Arrival): void {
    const { any = [], shared = [] } = this.#latestAccesses.get(block) ?? {};
    const judged = new Set<Op>();
    any.forEach((latest, thread) => {
      const [warp, lane] = [block.warps[thread >> 5], thread & 31];
      const op = warp.alive === 0 ? shared[thread] : latest;
      if (!op || (warp.alive >> lane) & 1 || judged.has(op)) return;
      judged.add(op);
      if (!leadsTo(arrival.op, op) || leadsTo(op, arrival.op)) return;
      this.#report(arrival, { warp, lane, op }, "divergent barrier: other threads of the block went round it");
    });
  }

  #report({ warp, lane, op }: Arrival, other: Arrival, message: string): void {
    this.#reporter.report(Reporter.keyOf("divergent-barrier", op, other.op), () =>
      faultAt(warp, lane, op, "divergent-barrier", message, {
        other: partyOf(other.warp, other.lane, other.op),
      }),
    );
  }
}
