/** The two ways in which a run of products reads other lanes' words. */
import { alignUp } from "../../../ptx/types.ts";
import type { Compilation } from "../../compilation.ts";
import type { Builder } from "../../ir/builder.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { FULL_MASK, type Value } from "../../ir/ir.ts";
import { RESERVED_WORKGROUP_BYTES } from "../memory/plan-exchange.ts";

export type ReadLane = (word: Value, source: Value) => Value;

export interface Traffic {
  /** How many words a lane should offer at a time. */
  readonly room: number;
  /** Lets `use` read any lane's copy of the words, as often as it likes. */
  offer<Result>(b: Builder, words: readonly Value[], use: (read: ReadLane) => Result): Result;
}

const shuffle = { callee: intrinsics.warp_shuffle, published: 1 };

export const byShuffles: Traffic = {
  room: 24,
  offer: (b, _, use) => use((word, source) => b.collective(shuffle, FULL_MASK, word, source)),
};

/** One `m16n8k16` has this many registers, and more rows than the most would keep other blocks from running. */
const [LEAST_ROWS, MOST_ROWS] = [6, 12];

export function byExchange({ target, regions, threads }: Compilation): Traffic {
  const freeBytes = target.maxWorkgroupBytes - RESERVED_WORKGROUP_BYTES - regions.shared.bytes;
  const freeRows = Math.floor(freeBytes / (4 * alignUp(threads, 32)));
  return {
    room: Math.min(Math.max(freeRows, LEAST_ROWS), MOST_ROWS),
    offer(b, words, use) {
      for (const [row, word] of words.entries()) b.call("exchange_publish", row, word);
      b.perform("exchangeBarrier");
      const result = use((word, source) => b.call("exchange_peer", 0, words.indexOf(word), source));
      b.perform("exchangeBarrier");
      return result;
    },
  };
}
