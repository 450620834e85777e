import { READ, RELEASE, STRONG, WRITE } from "../machine/access-flags.ts";
import { locate, noteAccess } from "../machine/addressing.ts";
import { fault } from "../machine/faults.ts";
import { countBits, firstLane, forEachLane, mergeBits, WARP_SIZE } from "../machine/lanes.ts";
import type { Step, Warp } from "../machine/state.ts";
import { ARRIVE_ONLY, arriveIfGathered, BARRIERS } from "../machine/warp-sync.ts";
import { mapWords } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { HIGH } from "./layout.ts";
import { polls } from "./memory.ts";

function reductionOf(x: Decoder, id: number): Step {
  const d = x.target();
  const [counts, needsAll] = [x.has("popc"), x.has("and")];
  return ({ words, block }, mask) => {
    const { voters, votes } = block.barrier(words[id + firstLane(mask)]);
    if (!counts) return mergeBits(words, d, mask, -(needsAll ? votes === voters : votes > 0));
    forEachLane(mask, (l) => {
      words[d + l] = votes;
    });
  };
}

export const blockBarrier: Decode = (x) => {
  const reduces = x.has("red");
  const [idOperand, countOperand] = reduces ? x.operands.slice(1, -1) : x.operands;
  const id = x.source(idOperand, "u32");
  const count = countOperand ? x.source(countOperand, "u32") : x.constant(0);
  const predicate = reduces ? x.predicate(x.operands.length - 1) : -1;
  const finish = reduces ? reductionOf(x, id) : undefined;
  const firstKey = x.has("arrive") ? ARRIVE_ONLY : 0;
  x.endsRun = true;
  return (warp, mask) => {
    const lane = firstLane(mask);
    const number = warp.words[id + lane] >>> 0;
    const threads = warp.words[count + lane] >>> 0;
    if (number >= BARRIERS) fault(warp, lane, "bad-operand", `there is no barrier ${number}: a block has ${BARRIERS}`);
    if (threads % WARP_SIZE !== 0)
      fault(warp, lane, "bad-operand", `a barrier counts whole warps, not ${threads} threads`);
    const barrier = warp.block.barrier(number);
    barrier.expected = threads / WARP_SIZE;
    if (reduces) {
      barrier.voters += countBits(mask);
      barrier.votes += countBits(mask & warp.words[predicate]);
    }
    warp.split(mask).wait = { op: warp.op, key: firstKey + number, finish };
    arriveIfGathered(warp);
  };
};

/**
 * An mbarrier object's low word counts the arrivals still pending; its high word is twice the expected count, plus the
 * phase's parity. The state that an arrival returns is a copy from just before it.
 */
function onMbarrier(
  x: Decoder,
  index: number,
  flags: number,
  act: (warp: Warp, lane: number, cell: Int32Array) => void,
): Step {
  const address = x.address(index);
  return (warp, mask) =>
    forEachLane(mask, (l) => {
      const at = locate(warp, l, address, 8, flags);
      act(warp, l, warp.region.words.subarray(at >> 2, (at >> 2) + 2));
      noteAccess(warp, l, at, 8, flags);
    });
}

const ARRIVAL = READ | WRITE | STRONG | RELEASE;

function arrive(cell: Int32Array, count: number): void {
  cell[0] -= count;
  if (cell[0] !== 0) return;
  cell[0] = cell[1] >> 1;
  cell[1] ^= 1;
}

/** `cp.async.mbarrier.arrive`: the copies are already done. Without `.noinc` it adds the arrival that it makes. */
export const arriveAfterCopies: Decode = (x) => {
  const count = x.has("noinc") ? 1 : 0;
  return onMbarrier(x, 0, ARRIVAL, (_, __, cell) => arrive(cell, count));
};

export const mbarrier: Decode = (x) => {
  if (x.has("pending_count")) return mapWords(x.target(), [x.source(1)], (pending) => pending);
  if (x.has("init") || x.has("inval")) {
    const count = x.has("init") ? x.source(1, "u32") : x.constant(0);
    return onMbarrier(x, 0, WRITE, ({ words }, l, cell) => cell.set([words[count + l], 2 * words[count + l]]));
  }
  const d = x.target();
  if (x.has("test_wait") || x.has("try_wait")) {
    const parity = x.has("parity") ? x.source(2, "u32") : x.source(2) + HIGH;
    polls(x, []);
    return onMbarrier(x, 1, READ | STRONG, ({ words }, l, cell) =>
      mergeBits(words, d, 1 << l, -((cell[1] ^ words[parity + l]) & 1)),
    );
  }
  const count = x.operands.length > 2 ? x.source(2, "u32") : x.constant(1);
  const drops = x.has("arrive_drop");
  return onMbarrier(x, 1, ARRIVAL, ({ words }, l, cell) => {
    const arrivals = words[count + l];
    [words[d + l], words[d + HIGH + l]] = cell;
    if (drops) cell[1] -= 2 * arrivals;
    arrive(cell, arrivals);
  });
};
