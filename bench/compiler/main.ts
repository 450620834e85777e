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

/** Each edit changes the kernel's constant to one that no cache has seen. The first is not timed. */
async function measure(where: string, outputOf: (source: string) => Promise<string>, hasBudget: boolean) {
  for (const [name, budget] of Object.entries(budgets)) {
    const seconds: number[] = [];
    for (let edit = 0; edit <= EDITS; edit++) {
      const offset = Math.floor(Math.random() * 900_000);
      const source = readFileSync(`bench/compiler/${name}.cu`, "utf8").replace("OFFSET = 0", `OFFSET = ${offset}`);
      const start = performance.now();
      const printed = await outputOf(source);
      if (edit > 0) seconds.push((performance.now() - start) / 1000);
      if (printed !== `${1000 + offset}\n`) throw new Error(`${name} printed ${JSON.stringify(printed)}`);
    }
    const figure = `${median(seconds).toFixed(2)} s${hasBudget ? ` (budget ${budget} s)` : ""}`;
    console.log(`${where.padEnd(28)}${name.padEnd(10)}${figure}`);
    if (hasBudget && median(seconds) > budget) process.exitCode = 1;
  }
}

async function inNode(): Promise<void> {
  using compiler = await createCudaCompiler();
  const outputOf = async (source: string) => {
    const { program } = await compiler.build({ "main.cu": source });
    return (await runProgram(program, { context: { device } })).stdout;
  };
  await measure("Node", outputOf, true);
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
    await measure("Chromium", outputOf, true);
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
  await measure("warploom run, with loading", outputOf, false).finally(() => rmSync(folder, { recursive: true }));
}

await inNode();
if (browser) await inChromium();
await onCommandLine();
process.exit();
