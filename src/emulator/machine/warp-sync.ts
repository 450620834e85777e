/** How a warp's lanes wait for each other: at warp-level instructions, at barriers, and by exiting. */
import { lanesWhere } from "./lanes.ts";
import type { Path, Step, Warp } from "./state.ts";

export const BARRIERS = 16;

/** The key of the waits that end as soon as the warp has arrived: `bar.arrive` on barrier `n` uses this plus `n`. */
export const ARRIVE_ONLY = BARRIERS;

/**
 * Holds `mask` until the lanes that their `warp.members` name have reached an instruction with the same `key`, which
 * need not be the same instruction, or have exited.
 */
export function syncLanes(warp: Warp, mask: number, key: string, finish: Step | undefined): void {
  const { members, grid } = warp;
  for (const observer of grid.observers) observer.lanesArrived?.(warp, mask);
  let named = 0;
  if (mask !== warp.alive) for (let lane = 0; lane < 32; lane++) if ((mask >> lane) & 1) named |= members[lane];
  if ((named & warp.alive & ~mask) === 0) {
    finish?.(warp, mask);
    for (const observer of grid.observers) observer.lanesSynced?.(warp, mask);
  } else {
    warp.split(mask).wait = { op: warp.op, key, finish };
    completeSyncs(warp, key);
  }
}

function completeSyncs(warp: Warp, key: string): void {
  const { members, alive } = warp;
  const waiting = warp.paths.filter((path) => path.wait?.key === key);
  const present = waiting.reduce((lanes, path) => lanes | path.mask, 0);
  const ready = lanesWhere(present, (lane) => {
    const agreeing = lanesWhere(present, (other) => members[other] === members[lane]);
    return (members[lane] & alive & ~agreeing) === 0;
  });
  if (ready === 0) return;
  const woken = waiting.filter((path) => path.mask & ready).map((path) => warp.split(path.mask & ready, path));
  wake(warp, woken);
  for (const observer of warp.grid.observers) observer.lanesSynced?.(warp, ready);
}

/** Ends the waits of `paths`, finishing each instruction once for all the lanes that are at it. */
export function wake(warp: Warp, paths: readonly Path[]): void {
  const { path: running, op } = warp;
  for (const path of paths) {
    const { wait } = path;
    if (!wait) continue;
    let lanes = 0;
    for (const other of paths) {
      if (other.wait?.op !== wait.op) continue;
      lanes |= other.mask;
      other.wait = undefined;
    }
    warp.focus(path);
    warp.op = wait.op;
    wait.finish?.(warp, lanes);
  }
  warp.focus(running);
  warp.op = op;
}

/** A warp arrives at a block's barrier as a whole, once all its threads are there. */
export function arriveIfGathered(warp: Warp): void {
  const key = warp.paths[0].wait?.key;
  if (typeof key === "number" && warp.paths.every((path) => path.wait?.key === key)) warp.block.arrive(warp, key);
}

export function exit(warp: Warp, mask: number): void {
  warp.paths.splice(warp.paths.indexOf(warp.split(mask)), 1);
  warp.alive &= ~mask;
  if (warp.alive === 0) {
    warp.block.retire(warp);
    return;
  }
  for (const { wait } of [...warp.paths]) if (typeof wait?.key === "string") completeSyncs(warp, wait.key);
  arriveIfGathered(warp);
}
