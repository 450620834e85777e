import { faultAt, partyOf, type ThreadFault } from "../machine/faults.ts";
import { firstLane, hex } from "../machine/lanes.ts";
import type { Block, Op, Path, Warp } from "../machine/state.ts";
import { ARRIVE_ONLY } from "../machine/warp-sync.ts";

/** Tells a wait that can never end from one that counts its tries: only the first returns to the very same state. */
export class SpinDetector {
  #remembered = 0;
  #rounds = 0;

  reset(): void {
    this.#rounds = 0;
  }

  /** Brent's cycle detection, over digests of all registers and paths. */
  repeats(blocks: readonly Block[]): boolean {
    const digest = digestOf(blocks);
    if (this.#rounds > 0 && digest === this.#remembered) return true;
    this.#rounds++;
    if ((this.#rounds & (this.#rounds - 1)) === 0) this.#remembered = digest;
    return false;
  }
}

function digestOf(blocks: readonly Block[]): number {
  let low = 0;
  let high = 0;
  const mix = (word: number): void => {
    low = Math.imul(low ^ (low >>> 15) ^ word, 0x9e3779b1);
    high = Math.imul((high ^ (high >>> 13)) + word, 0x85ebca6b);
  };
  for (const warp of blocks.flatMap((block) => block.warps)) {
    for (const { pc, mask } of warp.paths) mix(Math.imul(pc + 1, mask | 1) ^ mask);
    for (const { words } of [...warp.banks, ...warp.stacks].filter(Boolean)) words.forEach(mix);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

interface Stuck {
  readonly warp: Warp;
  readonly path: Path;
  readonly op: Op;
}

/** Explains why the block cannot go on. A spinning thread is the likeliest cause, and next a bad member mask. */
export function deadlock(block: Block): ThreadFault {
  const stuck = block.warps.flatMap((warp) =>
    warp.paths.map((path): Stuck => ({ warp, path, op: path.wait?.op ?? path.frame.routine.ops[path.pc - 1] })),
  );
  const { warp, path, op } =
    stuck.find((each) => !each.path.wait) ?? stuck.find((each) => typeof each.path.wait?.key === "string") ?? stuck[0];
  const lane = firstLane(path.mask);
  const key = path.wait?.key;
  const absent = warp.members[lane] & warp.alive & ~path.mask;
  const other =
    typeof key === "string"
      ? stuck.find((each) => each.warp === warp && each.path.mask & absent)
      : stuck.find((each) => each.op !== op);
  let message = "deadlock: the thread waits for a change to memory that no running thread will make";
  if (typeof key === "string") {
    message = `deadlock: the member mask ${hex(warp.members[lane])} names lanes that never arrive (${hex(absent)})`;
  } else if (key !== undefined) {
    message = `deadlock: barrier ${key % ARRIVE_ONLY} waits for threads that never arrive`;
  }
  const details = other && { other: partyOf(other.warp, firstLane(other.path.mask), other.op) };
  return faultAt(warp, lane, op, "deadlock", message, details);
}
