import { openBench } from "../../e2e/runtime/devices.ts";
import { sweepTunings, timeLaunches } from "./launches.ts";
import type { Line, Request } from "./timing.ts";
import { timeTransfers } from "./transfers.ts";
import { timeSubmissions } from "./watchdog.ts";

/** The parts that run alike in Node and in a page. */
export async function measure({ part, baseline, shrink }: Request): Promise<Line[]> {
  if (part === "watchdog") return timeSubmissions(baseline, shrink);
  const bench = await openBench({ device: "webgpu", baseline });
  using context = bench.context;
  if (part === "launches")
    return [{ name: "device", figure: context.device.name }, ...(await timeLaunches(bench, baseline, shrink))];
  return await (part === "sweep" ? sweepTunings(bench, shrink) : timeTransfers(context, shrink));
}
