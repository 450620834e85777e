import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { type Adapter, adapters, defaultAdapter } from "../support/adapters.ts";
import { serveIfWorker, startWorker, withTimeLimit } from "../support/remote.ts";
import { Comparer, type Comparison, type Disagreement } from "./compare.ts";
import { printBatch } from "./frame.ts";
import { generateBatch, launchFileOf } from "./generate.ts";
import type { Batch } from "./program.ts";
import { shrink } from "./shrink.ts";

interface Flags extends Comparison {
  readonly adapter?: Adapter;
  readonly seed: number;
  readonly programs: number;
  readonly batch: number;
  readonly seconds: number;
  readonly timeout: number;
  readonly shrinkSeconds: number;
  readonly jobs: number;
  readonly out: string;
  readonly write?: boolean;
}

function save(batch: Batch, out: string): string {
  const folder = join(out, `seed-${batch.seed}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "module.ptx"), printBatch(batch));
  writeFileSync(join(folder, "case.json"), launchFileOf(batch));
  return folder;
}

const comparer = new Comparer();

/** Says what went wrong with a seed, if anything, and leaves the smallest failing case on disk. */
async function check(job: Flags): Promise<string> {
  const batch = generateBatch(job.seed, job.batch);
  const first = await comparer.compare(batch, job);
  if (!first) return "";
  let last: Disagreement = first;
  const deadline = Date.now() + 1000 * job.shrinkSeconds;
  const kindOf = ({ way, detail }: Disagreement): string => `${way} ${/^\w*Error/.exec(detail)}`;
  const smallest = await shrink(batch, async (candidate) => {
    const found = Date.now() < deadline ? await comparer.compare(candidate, { ...job, ways: [first.way] }) : undefined;
    if (!found || kindOf(found) !== kindOf(first)) return false;
    last = found;
    return true;
  });
  return `${save(smallest, job.out)}, ${last.way}: ${last.detail}`;
}

async function campaign(flags: Flags, seeds: number[]): Promise<boolean> {
  const adapter = flags.adapter ?? defaultAdapter();
  const began = Date.now();
  const elapsed = (): number => (Date.now() - began) / 1000;
  let [agreed, failed] = [0, 0];
  const report = (): void =>
    console.log(`${agreed} programs agreed and ${failed} batches failed on ${adapter} in ${elapsed().toFixed(0)} s`);
  const work = async (): Promise<void> => {
    let worker = startWorker<Flags, string>(adapter);
    for (let seed = seeds.shift(); seed !== undefined && elapsed() < flags.seconds; seed = seeds.shift()) {
      const { batch, shrinkSeconds, out } = flags;
      const reply = worker.send({ ...flags, seed });
      const problem = await withTimeLimit(reply, flags.timeout + shrinkSeconds).catch(async (error: Error) => {
        await worker.close();
        worker = startWorker(adapter);
        return `${save(generateBatch(seed, batch), out)}: ${error.message}`;
      });
      if (problem) console.log(`FAIL ${problem.slice(0, 400)}`);
      if (problem) failed++;
      else agreed += batch;
    }
    await worker.close();
  };
  const ticker = setInterval(report, 10_000);
  await Promise.all(Array.from({ length: flags.jobs }, work));
  clearInterval(ticker);
  report();
  return failed === 0;
}

async function main(): Promise<boolean> {
  const ways = ["fast", "general", "specialised", "verifier"];
  const flags = new Command("npm run differential --")
    .description("Generates programs, and compares the emulator with WebGPU's fast and general forms.")
    .addOption(new Option("--adapter <name>", "where WebGPU runs").choices(adapters))
    .option("--seed <number>", "of the first batch; each further batch takes the next", Number, 1)
    .option("--programs <count>", "how many to try", Number, 1000)
    .option("--batch <count>", "programs in one kernel", Number, 8)
    .option("--seconds <limit>", "start no batch after this long", Number, Infinity)
    .option("--timeout <seconds>", "for each batch", Number, 120)
    .option("--shrink-seconds <limit>", "for each failure", Number, 60)
    .option("--jobs <count>", "processes", Number, availableParallelism())
    .addOption(
      new Option("--ways <names...>", "what to try besides the emulator").choices(ways).default(ways.slice(0, 2)),
    )
    .option("--baseline", "WebGPU's default limits and no optional feature")
    .option("--sanitize", "the emulator's checkers confirm that the programs are well defined")
    .option("--out <folder>", "where cases are written", "test-results/differential")
    .option("--write", "run nothing, and write every batch as a case")
    .parse()
    .opts<Flags>();
  const seeds = Array.from({ length: Math.ceil(flags.programs / flags.batch) }, (_, index) => flags.seed + index);
  if (!flags.write) return campaign(flags, seeds);
  for (const seed of seeds) save(generateBatch(seed, flags.batch), flags.out);
  return true;
}

if (!serveIfWorker(check)) process.exit((await main()) ? 0 : 1);
