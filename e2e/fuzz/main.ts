import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { fuzz } from "./fuzzer.ts";
import { readers } from "./readers.ts";

const FAILURES_SHOWN = 5;

const command = new Command("fuzz")
  .addArgument(new Argument("[readers...]", "all of them by default").choices(Object.keys(readers)))
  .option("--count <n>", "inputs for each reader", Number, 100_000)
  .option("--seed <n>", "the number of the first input", Number, 0)
  .parse();
const { count, seed } = command.opts();

for (const name of command.args.length ? command.args : Object.keys(readers)) {
  const { accepted, refused, failures, slowestMs } = await fuzz(readers[name], count, seed);
  console.log(
    `${name}: ${accepted} accepted, ${refused} refused, ${failures.length} failed; slowest ${slowestMs.toFixed(0)} ms`,
  );
  for (const failure of failures.slice(0, FAILURES_SHOWN)) {
    const path = join(mkdtempSync(join(tmpdir(), "warploom-fuzz-")), name);
    writeFileSync(path, failure.input);
    console.log(`--seed ${failure.seed} --count 1, saved as ${path}\n${failure.problem}`);
    process.exitCode = 1;
  }
}
