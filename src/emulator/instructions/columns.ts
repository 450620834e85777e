/**
 * Steps over columns of integers: `d` is the result, and `a`, `b` and `c` are the sources.
 *
 * Closures of one function literal share their type feedback, so each common operation has a loop of its own, which
 * the engine compiles for just that. The rest pay for a call in each lane through `mapWords`. A loop takes its
 * columns from an object, `held`: the engine knows that fields are integers, but checks a captured variable in each lane.
 */
import type { Step } from "../machine/state.ts";

export const nothing: Step = () => {};

export function sequence(steps: readonly Step[]): Step {
  if (steps.length === 1) return steps[0];
  return (warp, mask) => {
    for (const step of steps) step(warp, mask);
  };
}

/** `make` for each word of a value, given the distance to that word's column. */
export const eachWord = (words: number, make: (offset: number) => Step): Step =>
  sequence(Array.from({ length: words }, (_, word) => make(32 * word)));

export type WordFunction = (a: number, b: number, c: number, e: number) => number;

export function mapWords(d: number, [a, b = a, c = a, e = a]: readonly number[], compute: WordFunction): Step {
  const held = { d, a, b, c, e };
  return ({ words: r }, mask) => {
    const { d, a, b, c, e } = held;
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = compute(r[a + l], r[b + l], r[c + l], r[e + l]);
  };
}

export function copy(d: number, a: number): Step {
  const held = { d, a };
  return ({ words: r }, mask) => {
    const { d, a } = held;
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = r[a + l];
  };
}

export const copyValue = (d: number, a: number, words: number): Step => eachWord(words, (at) => copy(d + at, a + at));

export const extendBits = (value: number, bits: number, signed: boolean): number =>
  signed ? (value << (32 - bits)) >> (32 - bits) : value & (-1 >>> (32 - bits));

/** Extends the low `bits` of `a >> shift`. */
export function extend(d: number, a: number, bits: number, signed: boolean, shift = 0): Step {
  const up = 32 - bits - shift;
  const down = 32 - bits;
  const keep = signed ? -1 : (-1 >>> down) | 0;
  const held = { d, a, up, down };
  return ({ words: r }, mask) => {
    const { d, a, up, down } = held;
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = ((r[a + l] << up) >> down) & keep;
  };
}

export function select(d: number, a: number, b: number, predicate: number): Step {
  const held = { d, a, b };
  return ({ words: r }, mask) => {
    const { d, a, b } = held;
    const chosen = r[predicate];
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = r[((chosen >> l) & 1 ? a : b) + l];
  };
}

export function addWords(d: number, a: number, b: number): Step {
  const held = { d, a, b };
  return ({ words: r }, mask) => {
    const { d, a, b } = held;
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = r[a + l] + r[b + l];
  };
}

export function multiplyAddWords(d: number, a: number, b: number, c: number): Step {
  const held = { d, a, b, c };
  return ({ words: r }, mask) => {
    const { d, a, b, c } = held;
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = Math.imul(r[a + l], r[b + l]) + r[c + l];
  };
}

/** `(a & b & both) ^ ((a ^ b) & either)`, which is `and`, `xor` or, with both masks set, `or`. */
export function combineBits(d: number, a: number, b: number, both: number, either: number): Step {
  const held = { d, a, b, both, either };
  return ({ words: r }, mask) => {
    const { d, a, b, both, either } = held;
    for (let l = 0; l < 32; l++) {
      if ((mask >> l) & 1) r[d + l] = (r[a + l] & r[b + l] & both) ^ ((r[a + l] ^ r[b + l]) & either);
    }
  };
}

export function shiftLeft(d: number, a: number, b: number): Step {
  const held = { d, a, b };
  return ({ words: r }, mask) => {
    const { d, a, b } = held;
    for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = r[b + l] & ~31 ? 0 : r[a + l] << r[b + l];
  };
}

export function shiftRight(d: number, a: number, b: number, signed: boolean): Step {
  const signs = signed ? -1 : 0;
  const held = { d, a, b, signs };
  return ({ words: r }, mask) => {
    const { d, a, b, signs } = held;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const fill = (r[a + l] >> 31) & signs;
      r[d + l] = (r[b + l] & ~31 ? 0 : (r[a + l] ^ fill) >>> r[b + l]) ^ fill;
    }
  };
}

/** The carry out of the words `a + b`, whose sum with any carry in is `sum`. */
export const carryOf = (a: number, b: number, sum: number): number => ((a & b) | ((a | b) & ~sum)) >>> 31;

/** With `flip` all ones it subtracts. */
export function addLongs(d: number, a: number, b: number, flip = 0): Step {
  const held = { d, a, b, flip };
  return ({ words: r }, mask) => {
    const { d, a, b, flip } = held;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const x = r[a + l];
      const y = r[b + l] ^ flip;
      const low = (x + y - flip) | 0;
      r[d + l + 32] = r[a + l + 32] + (r[b + l + 32] ^ flip) + carryOf(x, y, low);
      r[d + l] = low;
    }
  };
}

/** The high word of a product. The double is off by less than 2^11, which taking the exact low word away exposes. */
export function highProduct(a: number, b: number, signed: boolean): number {
  const product = signed ? a * b : (a >>> 0) * (b >>> 0);
  return Math.floor((product - (Math.imul(a, b) >>> 0)) / 0x1_0000_0000 + 0.5) | 0;
}

export function multiplyWide(d: number, a: number, b: number, signed: boolean): Step {
  const held = { d, a, b };
  return ({ words: r }, mask) => {
    const { d, a, b } = held;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const x = r[a + l];
      const y = r[b + l];
      r[d + l] = Math.imul(x, y);
      r[d + l + 32] = highProduct(x, y, signed);
    }
  };
}

export function multiplyLongs(d: number, a: number, b: number): Step {
  return ({ words: r }, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const x = r[a + l];
      const y = r[b + l];
      r[d + l + 32] = highProduct(x, y, false) + Math.imul(x, r[b + l + 32]) + Math.imul(r[a + l + 32], y);
      r[d + l] = Math.imul(x, y);
    }
  };
}

/** The high word of `high:low` shifted left by 0 to 31. */
const funnel = (high: number, low: number, count: number): number => (high << count) | ((low >>> 1) >>> (31 - count));

export function shiftLongLeft(d: number, a: number, b: number): Step {
  return ({ words: r }, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const count = r[b + l];
      const low = r[a + l];
      r[d + l + 32] = count & ~63 ? 0 : count >= 32 ? low << count : funnel(r[a + l + 32], low, count);
      r[d + l] = count & ~31 ? 0 : low << count;
    }
  };
}

export function shiftLongRight(d: number, a: number, b: number, signed: boolean): Step {
  return ({ words: r }, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const count = r[b + l];
      const high = r[a + l + 32];
      const fill = signed ? high >> 31 : 0;
      const shifted = ((high ^ fill) >>> count) ^ fill;
      r[d + l] = count & ~63 ? fill : count >= 32 ? shifted : (r[a + l] >>> count) | ((high << 1) << (31 - count));
      r[d + l + 32] = count & ~31 ? fill : shifted;
    }
  };
}
