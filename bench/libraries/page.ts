import { serveInPage } from "../../e2e/support/handler.ts";
import { contestants } from "./contestants.ts";
import { type Contestant, operations } from "./operations.ts";

export interface Timing {
  readonly operation: string;
  readonly library: string;
  readonly ms?: number;
  readonly problem?: string;
}

const BATCH_MS = 100;
const MAX_BATCH = 100;

/** The libraries own their devices, so the clock is the page's: a batch of runs, up to the read of one element. */
async function timeBatch(contestant: Contestant, count: number): Promise<number> {
  const start = performance.now();
  for (let run = 0; run < count; run++) contestant.run();
  await contestant.first();
  return (performance.now() - start) / count;
}

async function measure(contestant: Contestant, expected: number): Promise<Pick<Timing, "ms" | "problem">> {
  await timeBatch(contestant, 1);
  const once = await timeBatch(contestant, 1);
  const count = Math.min(Math.ceil(BATCH_MS / once), MAX_BATCH);
  let ms = once;
  for (let batch = 0; batch < (count > 1 ? 4 : 1); batch++) ms = Math.min(ms, await timeBatch(contestant, count));
  const got = await contestant.first();
  return { ms, problem: Math.abs(got / expected - 1) < 1e-3 ? undefined : `gave ${got}, not ${expected}` };
}

await serveInPage(async (shrink: number) => {
  const timings: Timing[] = [];
  for (const operation of operations(shrink)) {
    for (const [library, enter] of Object.entries(contestants)) {
      const outcome = await enter(operation)
        .then((contestant) => measure(contestant, operation.expected).finally(contestant.dispose))
        .catch((error) => ({ problem: String(error).slice(0, 200) }));
      timings.push({ operation: operation.name, library, ...outcome });
    }
  }
  return timings;
});
