/**
 * The fast paths of loads and stores: whole words, all in one region, with nobody watching. Any lane that is not plainly
 * in bounds is left to the `general` step. The loops hold no call and no other loop, or the engine would not hoist its
 * checks out of them.
 */
import { type Address, regionAt } from "../machine/addressing.ts";
import { firstLane } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Step } from "../machine/program.ts";
import type { Warp } from "../machine/warp.ts";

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
  for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = memory[found[l] + word];
}

function scatter(r: Int32Array, mask: number, a: number, memory: Int32Array, word: number): void {
  const found = indices;
  for (let l = 0; l < 32; l++) if ((mask >> l) & 1) memory[found[l] + word] = r[a + l];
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

/** The commonest load of all, in one pass. */
function loadSharedWord({ low, offset }: Address, d: number, general: Step): Step {
  return (warp, mask) => {
    if (warp.grid.observers.length > 0) return general(warp, mask);
    const r = warp.words;
    const { words: memory, size } = warp.block.shared;
    let missed = 0;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const at = (r[low + l] + offset) | 0;
      if ((at & ((1 << 31) | 3)) === 0 && at <= size - 4) r[d + l] = memory[at >> 2];
      else missed |= 1 << l;
    }
    if (missed !== 0) general(warp, missed);
  };
}

export const loadWords = (address: Address, columns: readonly number[], general: Step): Step =>
  address.space === "shared" && columns.length === 1
    ? loadSharedWord(address, columns[0], general)
    : accessWords(address, columns, general, gather);

export const storeWords = (address: Address, columns: readonly number[], general: Step): Step =>
  accessWords(address, columns, general, scatter);
