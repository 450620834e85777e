/**
 * The happens-before order of a launch.
 *
 * The emulator runs one instruction at a time, so one counter, raised at each synchronisation, dates every access. A
 * thread comes after an access if a barrier or a warp-level instruction has joined the two threads since, or if a chain
 * of releases and acquires leads from it to the access. Where precision would be costly the order errs towards
 * "ordered", so a race may be missed but is not invented.
 */

import { BLOCK_SCOPE, RELEASE } from "../machine/access-flags.ts";
import { forEachLane, WARP_SIZE } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Block, Warp } from "../machine/state.ts";

/** Who made an access, and when. */
export interface Epoch {
  readonly time: number;
  readonly block: number;
  /** Within the block. */
  readonly thread: number;
}

/** What is known at a warp, a block, a barrier or a flag in memory. */
class VectorClock {
  /** The time up to which the accesses of a thread, a warp or a block are covered. */
  readonly upTo = new Map<number, number>();
  /** All that another one knew at a time. */
  readonly links = new Map<VectorClock, number>();

  cover(key: number, time: number): void {
    if (time > (this.upTo.get(key) ?? 0)) this.upTo.set(key, time);
  }

  covers({ time, block, thread }: Epoch): boolean {
    return [threadKey(block, thread), warpKey(block, thread >> 5), blockKey(block)].some(
      (key) => (this.upTo.get(key) ?? 0) >= time,
    );
  }
}

const threadKey = (block: number, thread: number): number => block * 2048 + thread;
const warpKey = (block: number, warp: number): number => threadKey(block, 1024 + warp);
const blockKey = (block: number): number => threadKey(block, 2047);

/** A warp or a block. */
class Group extends VectorClock {
  /** When all its threads last synchronised. */
  synced = 0;
  /** When one of them last made a fence of any scope, and one that other blocks see. */
  fenced = 0;
  fencedWidely = 0;
}

class WarpState extends Group {
  /** At `32 * a + b`, the time up to which lane `a` comes after lane `b`, through synchronisations of part of the warp. */
  lanes: Uint32Array | undefined;
  latestFlag: VectorClock | undefined;
}

interface BlockState {
  readonly group: Group;
  readonly warps: readonly WarpState[];
  readonly barriers: VectorClock[];
}

export class Ordering {
  now = 1;
  readonly #blocks = new Map<Block, BlockState>();
  readonly #flags = new Map<string, VectorClock>();

  start(block: Block): void {
    this.#blocks.set(block, { group: new Group(), warps: block.warps.map(() => new WarpState()), barriers: [] });
  }

  #stateOf(block: Block): BlockState {
    return this.#blocks.get(block) as BlockState;
  }

  lastBarrier(block: Block): number {
    return this.#stateOf(block).group.synced;
  }

  /** By program order, barriers of the whole block and warp-level instructions alone. */
  isPlainlyAfter(warp: Warp, lane: number, { time, block, thread }: Epoch): boolean {
    if (block !== warp.block.index) return false;
    const { group, warps } = this.#stateOf(warp.block);
    if (time <= group.synced) return true;
    if (thread >> 5 !== warp.index) return false;
    const { synced, lanes } = warps[warp.index];
    return (thread & 31) === lane || time <= synced || time <= (lanes?.[WARP_SIZE * lane + (thread & 31)] ?? 0);
  }

  /** By a chain of releases, acquires and barriers of part of a block. */
  isAfterByChain(warp: Warp, epoch: Epoch): boolean {
    const start = this.#stateOf(warp.block).warps[warp.index];
    const { latestFlag } = start;
    if (latestFlag?.covers(epoch) && (start.links.get(latestFlag) ?? 0) >= epoch.time) return true;
    const reached = new Set<VectorClock>([start]);
    for (const clock of reached) {
      for (const [linked, time] of clock.links) {
        if (time < epoch.time || reached.has(linked)) continue;
        if (linked.covers(epoch)) return true;
        reached.add(linked);
      }
    }
    return false;
  }

  lanesSynced(warp: Warp, mask: number): void {
    const state = this.#stateOf(warp.block).warps[warp.index];
    const time = this.now++;
    for (let rest = mask; rest !== 0; ) {
      const lane = 31 - Math.clz32(rest);
      const group = (warp.members[lane] | (1 << lane)) & mask;
      rest &= ~group;
      if (group === warp.alive) state.synced = time;
      else this.#joinLanes(state, group, time);
    }
  }

  #joinLanes(state: WarpState, group: number, time: number): void {
    state.lanes ??= new Uint32Array(WARP_SIZE * WARP_SIZE);
    const { lanes } = state;
    const joined = new Uint32Array(WARP_SIZE);
    forEachLane(group, (lane) => {
      for (let other = 0; other < WARP_SIZE; other++)
        joined[other] = Math.max(joined[other], lanes[WARP_SIZE * lane + other]);
      joined[lane] = time;
    });
    forEachLane(group, (lane) => lanes.set(joined, WARP_SIZE * lane));
  }

  barrierReached(warp: Warp, id: number): void {
    const { warps, barriers } = this.#stateOf(warp.block);
    barriers[id] ??= new VectorClock();
    barriers[id].cover(warpKey(warp.block.index, warp.index), this.now);
    barriers[id].links.set(warps[warp.index], this.now);
    warps[warp.index].synced = this.now++;
  }

  barrierPassed(block: Block, id: number, waiting: readonly Warp[], isWhole: boolean): void {
    const { group, warps, barriers } = this.#stateOf(block);
    for (const { index } of waiting) warps[index].links.set(barriers[id], this.now);
    if (isWhole) group.synced = this.now;
    this.now++;
  }

  fenced(warp: Warp, isBlockScoped: boolean): void {
    const { group, warps } = this.#stateOf(warp.block);
    for (const each of [group, warps[warp.index]]) {
      each.fenced = this.now;
      if (!isBlockScoped) each.fencedWidely = this.now;
    }
    this.now++;
  }

  /** A flag has one entry for the whole grid, and one for each block, which fences of that scope release to. */
  #flagKeys(warp: Warp, region: Region, offset: number): [ofBlock: string, ofGrid: string] {
    const key = `${region.id} ${offset >> 3}`;
    return [`${key} ${warp.block.index}`, key];
  }

  /** Any strong read acquires, as it does in practice: much working code has no fence on that side. */
  acquire(warp: Warp, region: Region, offset: number): void {
    if (this.#flags.size === 0) return;
    const state = this.#stateOf(warp.block).warps[warp.index];
    for (const key of this.#flagKeys(warp, region, offset)) {
      const flag = this.#flags.get(key);
      if (!flag) continue;
      state.links.set(flag, this.now);
      state.latestFlag = flag;
    }
  }

  /** A strong write publishes what came before the latest fence, or before itself if it is a release. */
  release(warp: Warp, lane: number, region: Region, offset: number, flags: number): void {
    const { group, warps } = this.#stateOf(warp.block);
    if (flags & RELEASE) this.fenced(warp, (flags & BLOCK_SCOPE) !== 0);
    if (group.fenced === 0) return;
    const state = warps[warp.index];
    const block = warp.block.index;
    this.#flagKeys(warp, region, offset).forEach((key, isWide) => {
      const [byBlock, byWarp] = [group, state].map((each) => (isWide ? each.fencedWidely : each.fenced));
      if (byBlock === 0 || (isWide && region.space === "shared")) return;
      const flag = this.#flags.get(key) ?? new VectorClock();
      this.#flags.set(key, flag);
      flag.links.set(state, byBlock);
      flag.cover(blockKey(block), Math.min(group.synced, byBlock));
      flag.cover(warpKey(block, warp.index), Math.min(state.synced, byWarp));
      flag.cover(threadKey(block, WARP_SIZE * warp.index + lane), byWarp);
      state.lanes?.subarray(WARP_SIZE * lane, WARP_SIZE * (lane + 1)).forEach((time, other) => {
        flag.cover(threadKey(block, WARP_SIZE * warp.index + other), Math.min(time, byWarp));
      });
    });
  }
}
