import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { adapters } from "../../e2e/support/adapters.ts";
import { corpusRoot, findCases, matches } from "../../e2e/support/corpus.ts";
import { serveIfWorker } from "../../e2e/support/remote.ts";
import { drawChart } from "./chart.ts";
import { type MeasureOptions, prepareCase } from "./measure.ts";
import { formatHeading, formatRow, formatSummary, type Host, hosts, type Row, summarise } from "./report.ts";
import { takeStep } from "./timed-case.ts";

interface Flags extends MeasureOptions {
  readonly corpus: string;
  readonly jobs: number;
  readonly json?: string;
  readonly chart?: string;
}

function parseHosts(list: string): Host[] {
  const chosen = hosts.filter((host) => list.split(",").includes(host));
  if (chosen.length !== list.split(",").length) throw new InvalidArgumentError(`Choose from ${hosts.join(", ")}.`);
  return chosen;
}

function save(rows: readonly Row[], { json, chart, baseline = false }: Flags): void {
  if (json) writeFileSync(json, `${JSON.stringify({ baseline, summaries: summarise(rows), rows }, undefined, 2)}\n`);
  if (chart) writeFileSync(chart, drawChart(rows));
}

async function main(): Promise<boolean> {
  const program = new Command("npm run bench --")
    .description("Times cases beside native CUDA running the same PTX on the same card, and checks that they agree.")
    .argument("[filters...]", "parts of case names; * stands for anything")
    .option("--hosts <list>", "node, chromium or node,chromium", parseHosts, ["node"])
    .option("--baseline", "WebGPU's default limits and no optional feature; uses baseline.json where a case has one")
    .option("--captured", "the cases come from capture_launches.cpp, so their buffers have no types")
    .option("--no-native", "time Warploom alone, on a machine with no CUDA")
    .addOption(new Option("--adapter <name>", "where to run").choices(adapters).default("gpu"))
    .option("--corpus <folder>", "another folder of cases", join(corpusRoot, "bench"))
    .option(
      "--jobs <count>",
      "cases set up at a time; each takes a few GB",
      Number,
      Math.ceil(availableParallelism() / 8),
    )
    .option("--timeout <seconds>", "for each step of a case", Number, 120)
    .option("--json <file>", "write the results")
    .option("--chart <file>", "write an SVG chart")
    .parse();
  const flags = program.opts<Flags>();
  const waiting = findCases(flags.corpus).filter(({ name }) => matches(name, program.args));
  if (waiting.length === 0) program.error("error: no case matches");

  console.log(formatHeading());
  const rows: Row[] = [];
  while (waiting.length > 0) {
    // A batch is set up side by side. Only when all of it is idle is anything timed, one thing at a time.
    const batch = await Promise.all(waiting.splice(0, flags.jobs).map(({ folder }) => prepareCase(folder, flags)));
    for (const ready of batch) {
      const timed = await ready.time();
      console.log(timed.map(formatRow).join("\n"));
      rows.push(...timed);
    }
    save(rows, flags);
    await Promise.all(batch.map((ready) => ready.close()));
  }
  for (const summary of summarise(rows)) console.log(formatSummary(summary));
  const devices = new Set(rows.flatMap(({ device, nativeDevice }) => [device, nativeDevice].filter(Boolean)));
  console.log(`devices: ${[...devices].join("; ")}`);
  if (flags.native && !rows.some(({ nativeMs }) => nativeMs)) {
    console.log("CUDA did not run. It needs an NVIDIA GPU and `pip install numpy cuda-bindings`; or pass --no-native.");
  }
  return rows.every(({ problem }) => !problem);
}

if (!serveIfWorker(takeStep)) process.exit((await main()) ? 0 : 1);
