import { faultAt, partyOf, type ThreadFault } from "../machine/faults.ts";
import { firstLane, hex } from "../machine/lanes.ts";
import type { Block, Op, Path, Warp } from "../machine/state.ts";
import { ARRIVE_ONLY } from "../machine/warp-sync.ts";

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
