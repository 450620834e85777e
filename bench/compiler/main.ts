import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { chromium } from "playwright-core";
import { chromiumOptions } from "../../e2e/support/chromium.ts";
import { serveCompilerSite } from "../../e2e/support/compiler-site.ts";
import type { CudaCompiler } from "../../src/cuda/types.ts";
import { runProgram } from "../../src/program/index.ts";
import { createCudaCompiler } from "../../src/toolchain/builtin/index.ts";

/** The seconds that each program may take from an edit to its output, once the compiler is loaded. */
const budgets = { "c-style": 2, iostream: 5 };
const EDITS = 5;
/** These may take so many times as long to build as the program with <iostream>. */
const THRUST_PROGRAMS = ["library-thrust-residues", "library-thrust-sales"];
const THRUST_BUDGET = 3;

const { device, browser } = new Command("npm run bench:compiler --")
  .description("Times the way from an edit of a vector add to its output, with the built-in compiler.")
  .addOption(new Option("--device <device>").choices(["emulator", "webgpu"]).default("emulator"))
  .option("--no-browser", "leave Chromium out")
  .parse()
  .opts<{ device: "emulator" | "webgpu"; browser: boolean }>();

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];

interface Way {
  readonly name: string;
  outputOf(source: string): Promise<string>;
  /** The processor time so far, of every thread and process that takes part. */
  cpuSeconds?(): Promise<number>;
  readonly loadsEachTime?: boolean;
}

/** Each edit changes the kernel's constant to one that no cache has seen. The first is not timed. */
async function measure({ name, outputOf, cpuSeconds, loadsEachTime }: Way): Promise<void> {
  for (const [program, budget] of Object.entries(budgets)) {
    const [elapsed, cpu]: number[][] = [[], []];
    for (let edit = 0; edit <= EDITS; edit++) {
      const offset = Math.floor(Math.random() * 900_000);
      const source = readFileSync(`bench/compiler/${program}.cu`, "utf8").replace("OFFSET = 0", `OFFSET = ${offset}`);
      const [cpuStart = 0, start] = [await cpuSeconds?.(), performance.now()];
      const printed = await outputOf(source);
      if (printed !== `${1000 + offset}\n`) throw new Error(`${program} printed ${JSON.stringify(printed)}`);
      if (edit === 0) continue;
      elapsed.push((performance.now() - start) / 1000);
      if (cpuSeconds) cpu.push((await cpuSeconds()) - cpuStart);
    }
    const figures = [`${median(elapsed).toFixed(2)} s`];
    if (cpuSeconds) figures.push(`${median(cpu).toFixed(2)} s of CPU time`);
    if (!loadsEachTime) figures.push(`budget ${budget} s`);
    console.log(`${name.padEnd(14)}${program.padEnd(10)}${figures.join(", ")}`);
    if (!loadsEachTime && median(elapsed) > budget) process.exitCode = 1;
  }
}

const ownCpuSeconds = async () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

/** The programs take turns, so that each meets a compiler that is as warm as the others do. */
async function compareThrust(compiler: CudaCompiler): Promise<void> {
  const paths = ["bench/compiler/iostream.cu", ...THRUST_PROGRAMS.map((name) => `e2e/whole-programs/${name}/main.cu`)];
  const times = paths.map(() => ({ elapsed: [] as number[], cpu: [] as number[] }));
  for (let edit = 0; edit <= 2 * EDITS; edit++) {
    for (const [index, path] of paths.entries()) {
      const source = `${readFileSync(path, "utf8")}int edited = ${Math.floor(Math.random() * 2 ** 31)};\n`;
      const [cpuStart, start] = [await ownCpuSeconds(), performance.now()];
      await compiler.build({ "main.cu": source });
      if (edit === 0) continue;
      times[index].elapsed.push((performance.now() - start) / 1000);
      times[index].cpu.push((await ownCpuSeconds()) - cpuStart);
    }
  }
  const [plain, ...others] = times.map(({ elapsed, cpu }) => ({ elapsed: median(elapsed), cpu: median(cpu) }));
  for (const [index, { elapsed, cpu }] of others.entries()) {
    const against = (own: number, other: number) => `${own.toFixed(2)} s, ${(own / other).toFixed(2)} times iostream's`;
    console.log(
      `${THRUST_PROGRAMS[index]} builds in ${against(elapsed, plain.elapsed)}, budget ${THRUST_BUDGET} times; ` +
        `CPU time ${against(cpu, plain.cpu)}`,
    );
    if (elapsed > THRUST_BUDGET * plain.elapsed) process.exitCode = 1;
  }
}

async function inNode(): Promise<void> {
  using compiler = await createCudaCompiler();
  const outputOf = async (source: string) => {
    const { program } = await compiler.build({ "main.cu": source });
    return (await runProgram(program, { context: { device } })).stdout;
  };
  await measure({ name: "Node", outputOf, cpuSeconds: ownCpuSeconds });
  await compareThrust(compiler);
}

async function inChromium(): Promise<void> {
  const site = await serveCompilerSite();
  const instance = await chromium.launch(chromiumOptions("swiftshader"));
  try {
    const page = await instance.newPage();
    await page.goto(site.url);
    await page.waitForFunction("window.app");
    const call = (source: string) => JSON.stringify([{ "main.cu": source }, {}, { context: { device } }]);
    const outputOf = (source: string) =>
      page.evaluate<string>(`app.buildAndRun(...${call(source)}).then(({ stdout }) => stdout)`);
    const session = await instance.newBrowserCDPSession();
    const cpuSeconds = async () =>
      (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    await measure({ name: "Chromium", outputOf, cpuSeconds });
  } finally {
    await instance.close();
    await site.close();
  }
}

/** Each run starts Node and loads the compiler again. */
async function onCommandLine(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "warploom-bench-"));
  const path = join(folder, "main.cu");
  const outputOf = async (source: string) => {
    writeFileSync(path, source);
    return execFileSync(process.execPath, ["dist/cli.js", "run", path, "--device", device], { encoding: "utf8" });
  };
  await measure({ name: "warploom run", outputOf, loadsEachTime: true }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}

await inNode();
if (browser) await inChromium();
await onCommandLine();
process.exit();
