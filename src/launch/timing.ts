import type { Context, DeviceEvent } from "../index.ts";
import type { PreparedLaunchFile } from "./run.ts";

/** The runtime specialises a kernel once it has been launched this often. */
const WARM_UP_RUNS = 8;
const SAMPLES = 20;
/** A slow device gets fewer runs, so that each phase takes about this long. */
const PHASE_MS = 2000;

function deviceMs(events: readonly DeviceEvent[]): number {
  return (events.at(-1)?.times?.ended ?? 0) - (events[0]?.times?.started ?? 0);
}

/** Runs the launches until their pipelines are final. Returns how many samples are affordable. */
export async function warmUp(context: Context, prepared: PreparedLaunchFile): Promise<number> {
  const first = prepared.enqueue();
  await context.queue.finish();
  const affordable = Math.floor(PHASE_MS / Math.max(deviceMs(first), 1));
  for (let run = 0; run < Math.min(WARM_UP_RUNS, affordable); run++) prepared.enqueue();
  await context.queue.finish();
  await context.whenOptimized();
  return Math.min(Math.max(affordable, 1), SAMPLES);
}

/** The median device time of the launches, from the first's start to the last's end. The context must be profiling. */
export async function medianDeviceMs(context: Context, prepared: PreparedLaunchFile, samples: number): Promise<number> {
  // Untimed runs go first, so that the device is busy and at full clock, and never waits for the host.
  const untimed = Math.floor(samples / 4);
  const runs = Array.from({ length: untimed + samples }, () => prepared.enqueue());
  await context.queue.finish();
  const times = runs.slice(untimed).map(deviceMs);
  times.sort((a, b) => a - b);
  return (times[(samples - 1) >> 1] + times[samples >> 1]) / 2;
}
