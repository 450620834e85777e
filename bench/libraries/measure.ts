import type { Contestant, Operation } from "./operations.ts";

export interface Timing {
  readonly ms?: number;
  readonly problem?: string;
}

const BATCH_MS = 100;
const MAX_BATCH = 100;
const TRIALS = 3;

/** The libraries own their devices, so the clock is the host's: a batch of runs, up to the read of one element. */
async function timeBatch(contestant: Contestant, count: number): Promise<number> {
  const start = performance.now();
  for (let run = 0; run < count; run++) contestant.run();
  await contestant.last();
  return (performance.now() - start) / count;
}

/**
 * The first run compiles, and is not counted. The figure is the best of several batches and single runs: a batch hides
 * the wait at its end, but keeps jax-js from reusing its buffers.
 */
export async function measure(contestant: Contestant, { name, expected }: Operation): Promise<Timing> {
  await timeBatch(contestant, 1);
  let ms = Infinity;
  for (let trial = 0; trial < (ms < BATCH_MS ? TRIALS : 2); trial++) {
    ms = Math.min(ms, await timeBatch(contestant, 1));
    const count = Math.min(Math.floor(BATCH_MS / ms), MAX_BATCH);
    if (count > 1) ms = Math.min(ms, await timeBatch(contestant, count));
  }
  const got = await (contestant.check ?? contestant.last)();
  const tolerance = name === "sort" ? 0 : 1e-3;
  return { ms, problem: Math.abs(got / expected - 1) <= tolerance ? undefined : `gave ${got}, not ${expected}` };
}
