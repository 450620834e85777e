import { Command, Option } from "commander";
import { type Adapter, adapters } from "../../e2e/support/adapters.ts";
import { startBrowser } from "../../e2e/support/remote-browser.ts";
import type { Timing } from "./page.ts";
import page from "./page.ts?page";

const { adapter, shrink } = new Command("npm run bench:libraries --")
  .description("Times three corpus kernels beside the same operations in jax-js and TensorFlow.js, in one page.")
  .addOption(new Option("--adapter <name>").choices(adapters).default("gpu"))
  .option("--shrink <factor>", "a power of two that divides the sizes, for a software adapter", Number, 1)
  .parse()
  .opts<{ adapter: Adapter; shrink: number }>();

const browser = await startBrowser<number, Timing[]>("chromium", adapter, page);
const timings = await browser.send(shrink).finally(() => browser.close());
for (const { operation, library, ms, problem = "" } of timings) {
  const ours = timings.find((timing) => timing.operation === operation)?.ms;
  const figure = ms && ours ? `${ms.toFixed(3).padStart(10)} ms ${(ms / ours).toFixed(2).padStart(8)}x` : "";
  console.log(`${operation.padEnd(16)}${library.padEnd(16)}${figure}  ${problem}`);
}
process.exit(timings.some(({ library, problem }) => library === "Warploom" && problem) ? 1 : 0);
