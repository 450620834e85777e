/**
 * The fast paths of loads and stores: whole words, all in one region, with nobody watching. Any lane that is not plainly
 * in bounds is left to the `general` step. The loops hold no call and no other loop, or the engine would not hoist its
 * checks out of them, and `| 0` converts a number once instead of in each lane.
 */
import { type Address, regionAt } from "../machine/addressing.ts";
import { ALL_LANES, firstLane } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Step, Warp } from "../machine/state.ts";

function commonRegion(warp: Warp, mask: number, { space, high }: Address): Region | undefined {
  if (warp.grid.observers.length > 0) return undefined;
  if (space === "shared") return warp.block.shared;
  const lane = firstLane(mask);
  const region = regionAt(warp, lane, space, warp.words[high + lane]);
  return region?.space === "local" ? undefined : region;
}

/** Each lane's word in the region, as the latest `resolve` found it. */
const indices = new Int32Array(32);

/** Fills `indices`, and returns the lanes that it is right for. */
function resolve(r: Int32Array, mask: number, { low, high, offset }: Address, bytes: number, { size }: Region): number {
  const found = indices;
  const id = r[high + firstLane(mask)];
  const last = size - bytes;
  const forbidden = (1 << 31) | (bytes - 1);
  let missed = 0;
  for (let l = 0; l < 32; l++) {
    const base = r[low + l];
    const at = (base + offset) | 0;
    found[l] = at >> 2;
    if (base < 0 || at > last || (at & forbidden) !== 0 || r[high + l] !== id) missed |= 1 << l;
  }
  return mask & ~missed;
}

function gather(r: Int32Array, mask: number, d: number, memory: Int32Array, word: number): void {
  const found = indices;
  const to = d | 0;
  const skip = word | 0;
  for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[to + l] = memory[found[l] + skip];
}

function scatter(r: Int32Array, mask: number, a: number, memory: Int32Array, word: number): void {
  const found = indices;
  const from = a | 0;
  const skip = word | 0;
  for (let l = 0; l < 32; l++) if ((mask >> l) & 1) memory[found[l] + skip] = r[from + l];
}

function accessWords(address: Address, columns: readonly number[], general: Step, move: typeof gather): Step {
  return (warp, mask) => {
    const region = commonRegion(warp, mask, address);
    const plain = region ? resolve(warp.words, mask, address, 4 * columns.length, region) : 0;
    for (let word = 0; region && word < columns.length; word++)
      move(warp.words, plain, columns[word], region.words, word);
    if (plain !== mask) general(warp, mask & ~plain);
  };
}

/** The commonest load of all: a shared word for every lane. It loads first, and has `other` start over if it was wrong. */
function loadSharedWord(address: Address, d: number, other: Step): Step {
  return (warp, mask) => {
    if (mask !== ALL_LANES || warp.grid.observers.length > 0) return other(warp, mask);
    const r = warp.words;
    const { words: memory, size } = warp.block.shared;
    const offset = address.offset | 0;
    const last = (size - 4) & ~3;
    const end = (address.low + 32) | 0;
    let bits = 0;
    for (let from = address.low | 0, to = d | 0; from < end; from = (from + 2) | 0, to = (to + 2) | 0) {
      const even = (r[from] + offset) | 0;
      const odd = (r[(from + 1) | 0] + offset) | 0;
      bits |= even | (last - even) | odd | (last - odd);
      r[to] = memory[even >> 2];
      r[(to + 1) | 0] = memory[odd >> 2];
    }
    if (bits < 0 || (bits & 3) !== 0) other(warp, mask);
  };
}

export function loadWords(address: Address, columns: readonly number[], general: Step): Step {
  const step = accessWords(address, columns, general, gather);
  const isSharedWord = address.space === "shared" && columns.length === 1 && columns[0] !== address.low;
  return isSharedWord ? loadSharedWord(address, columns[0], step) : step;
}

export const storeWords = (address: Address, columns: readonly number[], general: Step): Step =>
  accessWords(address, columns, general, scatter);
