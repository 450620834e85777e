import type { Launch } from "../runtime/backend.ts";

/** A measurement speaks for launches up to this many times its size. */
export const MAX_GROWTH = 2;
/** Larger words count alike: they are seeds, hashes and the bits of floats far more often than counts. */
const MAX_SIZE = 2 ** 26;
/** From here a measurement does not speak for much smaller launches, which it would have sliced for nothing. */
const COSTLY_MS = 25;
/** Launches this short are not told apart. */
const TRIVIAL_MS = 0.2;
const MAX_SAMPLES = 32;

/** What a launch's time may depend on, as far as the host can see: its blocks, its threads and its scalars. */
export type Sizes = number[];

export interface Sample {
  readonly sizes: Readonly<Sizes>;
  ms: number;
  /** When to time a launch like it again, as the data in memory change its cost too. */
  staleAt: number;
  /** How many launches it has spoken for. */
  uses: number;
}

const sizeOfWord = (word: number): number => (word > MAX_SIZE || word < -MAX_SIZE ? MAX_SIZE : Math.abs(word));

export function readSizes({ block, parameters, pointerOffsets }: Launch, blocks: number, into: Sizes): void {
  into[0] = blocks;
  into[1] = block[0] * block[1] * block[2];
  for (let at = 0; at < parameters.length; at++) into[2 + at] = sizeOfWord(parameters[at] | 0);
  // A pointer's high word is only the name of its allocation.
  for (let at = 0; at < pointerOffsets.length; at++) into[3 + (pointerOffsets[at] >> 2)] = 0;
}

/** The largest factor by which any size has grown, or 1. */
function growth(from: Readonly<Sizes>, to: Readonly<Sizes>): number {
  let factor = 1;
  for (let at = 0; at < to.length; at++) if (to[at] > factor * from[at]) factor = to[at] / from[at];
  return factor;
}

function covers(larger: Readonly<Sizes>, smaller: Readonly<Sizes>): boolean {
  for (let at = 0; at < smaller.length; at++) if (smaller[at] > MAX_GROWTH * larger[at]) return false;
  return true;
}

export const predictMs = (sample: Sample, sizes: Readonly<Sizes>): number => sample.ms * growth(sample.sizes, sizes);

/** The times of one kernel's launches. It assumes that a launch with no larger size takes no longer. */
export class LaunchCosts {
  /** Cheapest first. */
  readonly #samples: Sample[] = [];

  /** The tightest bound on a launch's time, if any is known. */
  find(sizes: Readonly<Sizes>): Sample | undefined {
    for (let at = 0; at < this.#samples.length; at++) {
      const sample = this.#samples[at];
      if (covers(sample.sizes, sizes) && (sample.ms < COSTLY_MS || covers(sizes, sample.sizes))) return sample;
    }
    return undefined;
  }

  record(sizes: Readonly<Sizes>, ms: number): void {
    const samples = this.#samples;
    let isNews = true;
    for (const sample of samples.filter((each) => covers(each.sizes, sizes))) {
      const isAlike = covers(sizes, sample.sizes);
      sample.ms = isAlike ? ms * growth(sizes, sample.sizes) : Math.max(sample.ms, ms);
      if (isAlike || sample.ms < Math.min(COSTLY_MS, 2 * ms + TRIVIAL_MS)) isNews = false;
    }
    if (isNews && samples.length === MAX_SAMPLES) {
      const leastUsed = samples.reduce((a, b) => (a.uses <= b.uses ? a : b));
      samples.splice(samples.indexOf(leastUsed), 1);
    }
    if (isNews) samples.push({ sizes, ms, staleAt: 0, uses: 0 });
    samples.sort((a, b) => a.ms - b.ms);
  }
}
