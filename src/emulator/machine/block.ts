import { SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { Dim3 } from "../../ptx/types.ts";
import { coordinatesOf } from "./geometry.ts";
import type { Grid } from "./grid.ts";
import { countBits, WARP_SIZE } from "./lanes.ts";
import { wake } from "./meetings.ts";
import { Region } from "./memory.ts";
import { Warp } from "./warp.ts";

export const BARRIERS = 16;

/** The key of the waits that end as soon as the warp has arrived: `bar.arrive` on barrier `n` uses this plus `n`. */
export const ARRIVE_ONLY = BARRIERS;

/** Sets of warps are masks too. */
export interface Barrier {
  /** How many warps take part; 0 for all that have not exited. */
  expected: number;
  arrived: number;
  waiting: number;
  /** For `bar.red`: the threads that have arrived, and those of them whose predicate holds. */
  voters: number;
  votes: number;
}

/** A resident block. It is used again for a later one, since its registers are costly to allocate. */
export class Block {
  readonly grid: Grid;
  readonly shared: Region;
  readonly warps: Warp[] = [];
  readonly barriers: Barrier[] = [];
  /** Its number in the grid, x fastest. */
  index = 0;
  id: Dim3 = [0, 0, 0];
  /** The warps that have not exited. */
  running = 0;

  constructor(grid: Grid) {
    this.grid = grid;
    const sharedBytes = grid.program.shared.dynamicOffset + grid.launch.dynamicSharedBytes;
    this.shared = new Region("shared", SHARED_WINDOW, "shared memory", sharedBytes);
    for (let index = 0; index * WARP_SIZE < grid.blockThreads; index++) this.warps.push(new Warp(this, index));
  }

  start(index: number): void {
    this.index = index;
    this.id = coordinatesOf(index, this.grid.launch.grid);
    this.running = (-1 >>> (32 - this.warps.length)) | 0;
    this.barriers.length = 0;
    this.shared.words.fill(0);
    for (const warp of this.warps) warp.start();
    for (const observer of this.grid.observers) observer.blockStarted?.(this);
  }

  barrier(id: number): Barrier {
    this.barriers[id] ??= { expected: 0, arrived: 0, waiting: 0, voters: 0, votes: 0 };
    return this.barriers[id];
  }

  arrive(warp: Warp, key: number): void {
    const id = key % ARRIVE_ONLY;
    const barrier = this.barrier(id);
    barrier.arrived |= 1 << warp.index;
    for (const observer of this.grid.observers) observer.barrierReached?.(warp, id);
    if (key === id) barrier.waiting |= 1 << warp.index;
    else wake(warp, warp.paths);
    this.#passIfComplete(id);
  }

  /** Barriers stop waiting for a warp that has exited. */
  retire(warp: Warp): void {
    this.running &= ~(1 << warp.index);
    for (let id = 0; id < this.barriers.length; id++) if (this.barriers[id]?.waiting) this.#passIfComplete(id);
  }

  #passIfComplete(id: number): void {
    const barrier = this.barriers[id];
    const { expected, arrived } = barrier;
    const isOfAll = expected === 0 || expected === this.warps.length;
    const isWhole = (this.running & ~arrived) === 0;
    if (isOfAll ? !isWhole : countBits(arrived) < expected) return;
    const waiting = this.warps.filter((warp) => (barrier.waiting >> warp.index) & 1);
    for (const observer of this.grid.observers) {
      observer.barrierPassed?.(this, id, waiting, isWhole && barrier.waiting === arrived);
    }
    for (const warp of waiting) wake(warp, warp.paths);
    barrier.arrived = barrier.waiting = barrier.voters = barrier.votes = 0;
  }
}
