import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { chromium } from "playwright-core";
import { chromiumOptions } from "../../e2e/support/chromium.ts";
import { serveCompilerSite } from "../../e2e/support/compiler-site.ts";
import { runProgram } from "../../src/program/index.ts";
import { createCudaCompiler } from "../../src/toolchain/builtin/index.ts";

/** The seconds that each program may take from an edit to its output, once the compiler is loaded. */
const budgets = { "c-style": 2, iostream: 5 };
const EDITS = 5;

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

async function inNode(): Promise<void> {
  using compiler = await createCudaCompiler();
  const outputOf = async (source: string) => {
    const { program } = await compiler.build({ "main.cu": source });
    return (await runProgram(program, { context: { device } })).stdout;
  };
  const cpuSeconds = async () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  await measure({ name: "Node", outputOf, cpuSeconds });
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
