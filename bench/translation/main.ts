import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { Command, Option } from "commander";
import { type Adapter, adapters } from "../../e2e/support/adapters.ts";
import { corpusRoot, findCorpusFiles } from "../../e2e/support/corpus.ts";
import { startBrowser } from "../../e2e/support/remote-browser.ts";
import { desktopTarget } from "../../src/compiler/target.ts";
import { lengthen } from "./lengthen.ts";
import { medianMs, translatorOf } from "./measure.ts";
import type { PageFigures } from "./page.ts";
import page from "./page.ts?page";

const LENGTHENED = ["sgemm-blocked", "stencil-3d", "reduce", "monte-carlo", "sha256"];

/** All that the work allocates, which bounds what it holds at any time. */
function allocatedBytes(work: () => unknown): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  const growth = getHeapStatistics().used_heap_size - before;
  const freed = profiler
    .stop()
    .statistics.map(
      ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
    );
  return freed.reduce((sum, bytes) => sum + bytes, growth);
}

function costOf(ptx: string): [ms: number, bytes: number] {
  const translate = translatorOf(ptx, desktopTarget);
  for (let run = 0; run < 3; run++) translate();
  return [medianMs(translate, 7), allocatedBytes(translate)];
}

const { adapter, browser } = new Command("npm run bench:translation --")
  .description("Times translation beside pipeline creation in Chromium, and its growth with a kernel's length in Node.")
  .addOption(new Option("--adapter <name>").choices(adapters).default("gpu"))
  .option("--no-browser", "measure only the growth")
  .parse()
  .opts<{ adapter: Adapter; browser: boolean }>();

if (browser) {
  const modules = findCorpusFiles(["programs/", "producers/"])
    .map(({ folder, ptx }) => readFileSync(join(folder, ptx), "utf8"))
    .filter((text) => !/\.extern \.func[^;]*__nv_/.test(text));
  const remote = await startBrowser<string[], PageFigures>("chromium", adapter, page);
  const { kernels, translateMs, pipelineMs } = await remote.send(modules).finally(() => remote.close());
  console.log(
    `median of ${kernels} kernels: ${translateMs.toFixed(2)} ms to translate, ${pipelineMs.toFixed(1)} ms to create the pipeline`,
  );
}
for (const name of LENGTHENED) {
  const ptx = readFileSync(join(corpusRoot, "bench", name, "nvcc.ptx"), "utf8");
  const [[longMs, longBytes], [ms, bytes]] = [10, 1].map((times) => costOf(lengthen(ptx, times)));
  const growth = `${(longMs / ms).toFixed(1)}x the time and ${(longBytes / bytes).toFixed(1)}x the memory`;
  console.log(`${name.padEnd(16)}${ms.toFixed(1)} ms; ten times as long takes ${growth}`);
}
process.exit(0);
