import { Argument, Command, Option } from "commander";
import { openBench } from "../../e2e/runtime/devices.ts";
import { isFlat, soak } from "../../e2e/runtime/soak.ts";
import { type Adapter, adapters } from "../../e2e/support/adapters.ts";
import { type Remote, serveIfWorker, startWorker } from "../../e2e/support/remote.ts";
import { startBrowser } from "../../e2e/support/remote-browser.ts";
import { measure } from "./measure.ts";
import page from "./page.ts?page";
import type { Line, Request } from "./timing.ts";

async function measureInNode(request: Request): Promise<Line[]> {
  if (request.part !== "soak") return measure(request);
  const launches = Math.ceil(1e6 / request.shrink);
  const bench = await openBench({ device: "webgpu", baseline: request.baseline });
  const footprints = await soak(bench, launches);
  bench.context.dispose();
  const figure = footprints
    .map(
      ({ heapBytes, gpuObjects, buffers }) =>
        `${(heapBytes / 2 ** 20).toFixed(2)} MB heap, ${gpuObjects} objects, ${buffers} buffers`,
    )
    .join("; ");
  return [{ name: `quarters of ${launches}`, figure, met: isFlat(footprints) }];
}

async function main(): Promise<boolean> {
  const program = new Command("npm run bench:runtime --")
    .description("Times the runtime beside raw WebGPU on the same device. The soak always runs in Node.")
    .addArgument(
      new Argument("[parts...]")
        .choices(["launches", "transfers", "sweep", "watchdog", "soak"])
        .default(["launches", "transfers"]),
    )
    .addOption(new Option("--host <name>").choices(["chromium", "node"]).default("chromium"))
    .addOption(new Option("--adapter <name>").choices(adapters).default("gpu"))
    .option("--baseline", "WebGPU's default limits and no optional feature", false)
    .option("--shrink <factor>", "divides counts and sizes, for a software adapter", Number, 1)
    .parse();
  const { host, adapter, baseline, shrink } = program.opts<{
    host: string;
    adapter: Adapter;
    baseline: boolean;
    shrink: number;
  }>();
  let allMet = true;
  for (const part of program.processedArgs[0] as Request["part"][]) {
    const remote: Remote<Request, Line[]> =
      host === "node" || part === "soak" ? startWorker(adapter) : await startBrowser("chromium", adapter, page);
    const lines = await remote.send({ part, baseline, shrink }).finally(() => remote.close());
    for (const { name, figure, met } of lines)
      console.log(`${name.padEnd(26)}${figure}${met === false ? "  MISSED" : ""}`);
    allMet &&= lines.every(({ met }) => met !== false);
  }
  return allMet;
}

if (!serveIfWorker(measureInNode)) process.exit((await main()) ? 0 : 1);
