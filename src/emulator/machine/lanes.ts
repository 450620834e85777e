/** Sets of lanes are 32-bit masks. A *column* is 32 words of a warp's register bank, one for each lane. */
export const WARP_SIZE = 32;
export const ALL_LANES = -1;

export const firstLane = (mask: number): number => 31 - Math.clz32(mask & -mask);

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function forEachLane(mask: number, visit: (lane: number) => void): void {
  for (let rest = mask; rest !== 0; rest &= rest - 1) visit(firstLane(rest));
}

/** The lanes of `mask` that pass the test. */
export function lanesWhere(mask: number, test: (lane: number) => boolean): number {
  let passed = 0;
  for (let lane = 0; lane < WARP_SIZE; lane++) if ((mask >> lane) & 1 && test(lane)) passed |= 1 << lane;
  return passed;
}

/** Replaces the bits of `words[at]` that `mask` names: a predicate register is one word, a bit for each lane. */
export function mergeBits(words: Int32Array, at: number, mask: number, bits: number): void {
  words[at] = (words[at] & ~mask) | (bits & mask);
}

/** Sets the lanes of `mask` in a predicate to whether they pass the test. */
export function mergeTest(words: Int32Array, at: number, mask: number, test: (lane: number) => boolean): void {
  mergeBits(words, at, mask, lanesWhere(mask, test));
}

export const hex = (value: number | bigint): string =>
  `0x${(typeof value === "number" ? value >>> 0 : value).toString(16)}`;
