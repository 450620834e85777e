import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { type Adapter, adapters } from "../../e2e/support/adapters.ts";
import { compileCase, hasSource } from "../../e2e/support/builtin.ts";
import { type CaseFolder, corpusRoot, findCases, matches } from "../../e2e/support/corpus.ts";
import { serveIfWorker, startWorker, withTimeLimit } from "../../e2e/support/remote.ts";
import { type Row, summarise } from "../harness/report.ts";
import { type Step, type StepResult, takeStep } from "./contest.ts";

interface Flags {
  readonly adapter: Adapter;
  readonly corpus: string;
  readonly jobs: number;
  readonly timeout: number;
  readonly write?: string;
  readonly read?: string[];
}

const MOST_RATIO = 1.1;

/** Sets a case up and checks it. What it returns times it, and gives a row for each build. */
async function prepare(each: CaseFolder, flags: Flags): Promise<() => Promise<Row[]>> {
  const { name, folder } = each;
  const builds = flags.read?.map((from) => readFileSync(join(from, `${name}.ptx`), "utf8")) ?? [
    await compileCase(each),
  ];
  const worker = startWorker<Step, StepResult>(flags.adapter);
  const send = (step: Step): Promise<StepResult> => withTimeLimit(worker.send(step), flags.timeout);
  const prepared = send({
    step: "prepare",
    folder,
    modules: [readFileSync(join(folder, "nvcc.ptx"), "utf8"), ...builds],
  });
  await prepared.catch(() => {});
  return async () => {
    const row = { case: name, host: "node" } as const;
    try {
      const { device, differences = [] } = await prepared;
      const [nativeMs, ...times] = (await send({ step: "time" })).ms ?? [];
      return times.map((ms, at) => ({
        ...row,
        device,
        ms,
        nativeMs,
        ratio: ms / nativeMs,
        problem: differences[at + 1],
      }));
    } catch (error) {
      return builds.map(() => ({ ...row, problem: (error as Error).message }));
    } finally {
      await worker.close();
    }
  };
}

const columns = (name: string, figures: readonly (string | undefined)[]): string =>
  name.padEnd(24) + figures.map((figure) => (figure ?? "-").padStart(13)).join("");

async function measure(cases: CaseFolder[], flags: Flags): Promise<boolean> {
  const builds = (flags.read ?? [""]).map((): Row[] => []);
  console.log(columns("case", ["nvcc ms", ...builds.flatMap(() => ["built-in ms", "ratio"])]));
  while (cases.length > 0) {
    for (const time of await Promise.all(cases.splice(0, flags.jobs).map((each) => prepare(each, flags)))) {
      const rows = await time();
      const figures = rows.flatMap(({ ms, ratio }) => [ms?.toFixed(4), ratio?.toFixed(2)]);
      console.log(columns(rows[0].case, [rows[0].nativeMs?.toFixed(4), ...figures]));
      for (const [index, row] of rows.entries()) {
        builds[index].push(row);
        if (row.problem) console.log(`  FAILED: ${row.problem}`);
      }
    }
  }
  const summaries = builds.flatMap(summarise);
  for (const { geometricMean, cases, worst } of summaries) {
    console.log(
      `geometric mean ${geometricMean.toFixed(3)} over ${cases} cases; worst ${worst.ratio.toFixed(2)} (${worst.case})`,
    );
  }
  console.log(`device: ${builds[0].find(({ device }) => device)?.device}`);
  return builds.flat().every(({ problem }) => !problem) && summaries.every((each) => each.geometricMean <= MOST_RATIO);
}

async function main(): Promise<boolean> {
  const program = new Command("npm run bench:builtin --")
    .description("Times the built-in compiler's PTX beside nvcc's, both on WebGPU, and checks that they agree.")
    .argument("[filters...]", "parts of case names; * stands for anything")
    .addOption(new Option("--adapter <name>", "where to run").choices(adapters).default("gpu"))
    .option("--corpus <folder>", "another folder of cases", join(corpusRoot, "bench"))
    .option("--jobs <count>", "cases set up at a time", Number, Math.ceil(availableParallelism() / 8))
    .option("--timeout <seconds>", "for each step of a case", Number, 120)
    .option("--write <folder>", "only compile, and write the PTX there")
    .option("--read <folders...>", "time the PTX that --write put in each of these, instead of compiling")
    .parse();
  const flags = program.opts<Flags>();
  const cases = findCases(flags.corpus).filter((each) => hasSource(each) && matches(each.name, program.args));
  if (cases.length === 0) program.error("error: no case matches");
  if (!flags.write) return measure(cases, flags);
  mkdirSync(flags.write, { recursive: true });
  for (const each of cases) writeFileSync(join(flags.write, `${each.name}.ptx`), await compileCase(each));
  return true;
}

if (!serveIfWorker(takeStep)) process.exit((await main()) ? 0 : 1);
