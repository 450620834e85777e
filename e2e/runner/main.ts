import { availableParallelism } from "node:os";
import { Command, Option } from "commander";
import { adapters, defaultAdapter } from "../support/adapters.ts";
import { findCorpusSources } from "../support/builtin.ts";
import { corpusRoot, findCorpusFiles, matches } from "../support/corpus.ts";
import { quirks } from "../support/quirks.ts";
import { serveIfWorker } from "../support/remote.ts";
import { browsers } from "../support/remote-browser.ts";
import { checkFile } from "./check-file.ts";
import { type RunOptions, runCorpus, type Setting } from "./run-corpus.ts";

interface Flags extends RunOptions, Partial<Setting> {
  readonly corpus: string;
  readonly skip?: string[];
  readonly matrix?: boolean;
  readonly builtin?: boolean;
  readonly debug?: boolean;
}

const matrix: readonly Setting[] = [
  { adapter: "emulator" },
  { adapter: "swiftshader" },
  { adapter: "swiftshader", baseline: true },
  { adapter: "lavapipe", subgroupMatrices: true },
  { adapter: "lavapipe", baseline: true, generalForms: true },
  { adapter: "opengles", baseline: true },
  { adapter: "lavapipe", deno: true },
  { adapter: "lavapipe", imitate: ["safari", "fast-maths", "adreno"] },
  { adapter: "swiftshader", browser: "chromium" },
  { adapter: "lavapipe", browser: "firefox" },
];

function settingsFor(flags: Flags): readonly Setting[] {
  if (flags.matrix) return matrix;
  const { browser, deno, imitate, baseline, generalForms, subgroupMatrices, sanitize } = flags;
  const usesWgpu = deno || browser === "firefox";
  const adapter = sanitize ? "emulator" : (flags.adapter ?? (usesWgpu ? "lavapipe" : defaultAdapter()));
  return [{ adapter, browser, deno, imitate, baseline, generalForms, subgroupMatrices, sanitize }];
}

async function main(): Promise<boolean> {
  const program = new Command("npm run corpus --")
    .description("Runs every .ptx file of the matching cases, and compares with NVIDIA's results.")
    .argument("[filters...]", "parts of names such as programs/basic-nbody/clang.ptx; * stands for anything")
    .addOption(new Option("--device, --adapter <name>", "where to run").choices([...adapters, "emulator"]))
    .addOption(new Option("--browser <name>", "run in a page instead of Node").choices(browsers))
    .addOption(new Option("--deno", "run in Deno instead of Node").conflicts("browser"))
    .addOption(
      new Option("--imitate <names...>", "give the device these implementations' quirks").choices(Object.keys(quirks)),
    )
    .option("--baseline", "WebGPU's default limits and no optional feature")
    .option("--general-forms", "the compiler's general forms only")
    .option("--subgroup-matrices", "the device's matrix units, if it offers them")
    .option("--sanitize", "the emulator with its checkers")
    .option("--builtin", "compile each kernel.cu with the built-in compiler, instead of reading the .ptx files")
    .addOption(new Option("--debug", "the same, as a debug build").implies({ builtin: true }))
    .option("--matrix", "each software adapter and browser in turn")
    .option("--skip <filters...>", "leave these out")
    .option("--corpus <folder>", "another folder of cases", corpusRoot)
    .option("--jobs <count>", "files at a time", Number, Math.ceil(availableParallelism() / 2))
    .option("--timeout <seconds>", "for each file", Number, 120)
    .option("--budget <seconds>", "start no more files after this long", Number)
    .option("--repeat <count>", "runs of each file", Number, 1)
    .option("--quiet", "print only failures and totals")
    .option("--verbose", "print every difference, and whole errors")
    .parse();
  const flags = program.opts<Flags>();
  const found = flags.builtin
    ? findCorpusSources(program.args, flags.corpus, flags.debug ? ["-G"] : [])
    : findCorpusFiles(program.args, flags.corpus);
  const files = found.filter(({ name }) => !flags.skip || !matches(name, flags.skip));
  if (files.length === 0) program.error("error: no case matches");
  let passed = true;
  for (const setting of settingsFor(flags)) passed = (await runCorpus(files, setting, flags)) && passed;
  return passed;
}

if (!serveIfWorker(checkFile)) process.exit((await main()) ? 0 : 1);
