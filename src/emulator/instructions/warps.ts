import { ALL_LANES, firstLane, forEachLane, lanesWhere, mergeBits } from "../machine/lanes.ts";
import type { Step, Warp } from "../machine/state.ts";
import { syncLanes } from "../machine/warp-sync.ts";
import type { WordFunction } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { signBias } from "./integers.ts";
import { HIGH, wordsOf } from "./layout.ts";

/**
 * A warp-level instruction whose last operand is its member mask. Each lane puts `offered`, up to two columns, in
 * `warp.offered`; `finish` runs once all members have. Without `.sync`, the members are whichever lanes are there.
 */
function collective(x: Decoder, offered: readonly number[], finish?: Step): Step {
  const members = x.has("sync") ? x.source(x.operands.length - 1, "b32") : -1;
  const key = [x.opcode, ...x.modifiers, ...x.types].join(".");
  const finishing = finish && x.finishing(finish);
  const [low = -1, high = -1] = offered;
  x.endsRun = true;
  return (warp, mask) => {
    const r = warp.words;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      warp.members[l] = members < 0 ? mask : r[members + l];
      if (low >= 0) warp.offered[l] = r[low + l];
      if (high >= 0) warp.offered[l + HIGH] = r[high + l];
    }
    syncLanes(warp, mask, key, finishing);
  };
}

/** An instruction that the whole warp executes as one, such as `mma`. */
export function wholeWarp(x: Decoder, finish: Step): Step {
  const key = `at ${x.statement.span.start}`;
  const finishing = x.finishing(finish);
  x.endsRun = true;
  return (warp, mask) => {
    forEachLane(mask, (l) => {
      warp.members[l] = ALL_LANES;
    });
    syncLanes(warp, mask, key, finishing);
  };
}

const groupOf = (warp: Warp, lane: number): number => warp.members[lane] & warp.alive;

/** The columns of `d` and `p` in `d|p`. */
function resultsOf(x: Decoder): [number, number] {
  const [first, second] = x.pair();
  return [x.widenedTarget(first, "b32"), second ? x.target(second) : x.temporary()];
}

/** Sets each lane's result to `compute` of its group, which runs once for lanes that have the same one. */
function forGroups(
  warp: Warp,
  mask: number,
  compute: (group: number) => number,
  write: (lane: number, value: number) => void,
): void {
  let group = 0;
  let value = compute(group);
  forEachLane(mask, (l) => {
    if (groupOf(warp, l) !== group) {
      group = groupOf(warp, l);
      value = compute(group);
    }
    write(l, value);
  });
}

export const syncWarp: Decode = (x) => collective(x, []);

export const shuffle: Decode = (x) => {
  const [d, p] = resultsOf(x);
  const [a, b, c] = [x.source(1), x.source(2), x.source(3)];
  const [isUp, isDown, isButterfly] = [x.has("up"), x.has("down"), x.has("bfly")];
  return collective(x, [a], ({ words: r, offered, members, alive }, mask) => {
    let inRange = 0;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const step = r[b + l] & 31;
      const segment = (r[c + l] >> 8) & 31;
      const limit = (l & segment) | (r[c + l] & 31 & ~segment);
      const wanted = isUp ? l - step : isDown ? l + step : isButterfly ? l ^ step : (l & segment) | (step & ~segment);
      const isValid = isUp ? wanted >= limit : wanted <= limit;
      const source = isValid ? wanted : l;
      if (isValid) inRange |= 1 << l;
      // The value from a lane that takes no part is undefined.
      r[d + l] = (((members[l] & alive) | mask) >> source) & 1 ? offered[source] : 0;
    }
    mergeBits(r, p, mask, inRange);
  });
};

export const vote: Decode = (x) => {
  const [d, predicate] = [x.target(), x.predicate(1)];
  const votes = x.prepared(
    1,
    (column) =>
      ({ words }, mask) =>
        forEachLane(mask, (l) => {
          words[column + l] = (words[predicate] >> l) & 1;
        }),
  );
  const decide = x.choose<(ballot: number, group: number) => boolean>({
    all: (ballot, group) => ballot === group,
    any: (ballot) => ballot !== 0,
    uni: (ballot, group) => ballot === 0 || ballot === group,
  });
  return collective(x, [votes], (warp, mask) => {
    const { words, offered } = warp;
    const ballotOf = (group: number): number => lanesWhere(group, (l) => offered[l] !== 0);
    forGroups(warp, mask, ballotOf, (l, ballot) => {
      if (decide) mergeBits(words, d, 1 << l, -decide(ballot, groupOf(warp, l)));
      else words[d + l] = ballot;
    });
  });
};

export const match: Decode = (x) => {
  const [d, p] = resultsOf(x);
  const a = x.source(1);
  const needsAll = x.has("all");
  return collective(x, [a, wordsOf(x.type) > 1 ? a + HIGH : a], (warp, mask) => {
    const { words, offered } = warp;
    forEachLane(mask, (l) => {
      const group = groupOf(warp, l);
      const alike = lanesWhere(group, (k) => offered[k] === offered[l] && offered[k + HIGH] === offered[l + HIGH]);
      words[d + l] = needsAll && alike !== group ? 0 : alike;
      mergeBits(words, p, 1 << l, -(alike === group));
    });
  });
};

export const reduce: Decode = (x) => {
  const d = x.target();
  const bias = signBias(x.type);
  const combine =
    x.choose<WordFunction>({
      and: (a, b) => a & b,
      or: (a, b) => a | b,
      xor: (a, b) => a ^ b,
      min: (a, b) => ((a ^ bias) < (b ^ bias) ? a : b),
      max: (a, b) => ((a ^ bias) > (b ^ bias) ? a : b),
    }) ?? ((a, b) => (a + b) | 0);
  return collective(x, [x.source(1)], (warp, mask) => {
    const totalOf = (group: number): number => {
      let total = warp.offered[firstLane(group)];
      forEachLane(group & (group - 1), (l) => {
        total = combine(total, warp.offered[l], 0, 0);
      });
      return total;
    };
    forGroups(warp, mask, totalOf, (l, total) => {
      warp.words[d + l] = total;
    });
  });
};

export const elect: Decode = (x) => {
  const [d, p] = resultsOf(x);
  return collective(x, [], (warp, mask) =>
    forGroups(warp, mask, firstLane, (l, leader) => {
      warp.words[d + l] = leader;
      mergeBits(warp.words, p, 1 << l, -(l === leader));
    }),
  );
};

export const activeMask: Decode = (x) => {
  const d = x.target();
  return ({ words }, mask) =>
    forEachLane(mask, (l) => {
      words[d + l] = mask;
    });
};
