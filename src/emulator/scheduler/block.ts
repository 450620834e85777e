import { SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { Dim3 } from "../../ptx/types.ts";
import { coordinatesOf } from "../machine/geometry.ts";
import { countBits, WARP_SIZE } from "../machine/lanes.ts";
import { Region } from "../machine/memory.ts";
import type { Barrier, Block, Grid, Warp } from "../machine/state.ts";
import { ARRIVE_ONLY, wake } from "../machine/warp-sync.ts";
import { WarpScheduler } from "./warp.ts";

/** A resident block. It is used again for a later one, since its registers are costly to allocate. */
export class BlockScheduler implements Block {
  readonly grid: Grid;
  readonly shared: Region;
  readonly warps: WarpScheduler[] = [];
  readonly barriers: Barrier[] = [];
  index = 0;
  id: Dim3 = [0, 0, 0];
  /** The warps that have not exited. */
  running = 0;

  constructor(grid: Grid) {
    this.grid = grid;
    const sharedBytes = grid.executable.shared.dynamicOffset + grid.launch.dynamicSharedBytes;
    this.shared = new Region("shared", SHARED_WINDOW, "shared memory", sharedBytes);
    for (let index = 0; index * WARP_SIZE < grid.blockThreads; index++) this.warps.push(new WarpScheduler(this, index));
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
