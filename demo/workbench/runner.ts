/** Runs the project's launch file, on the chosen device or under one of the emulator's tools. */
import { batch, computed, signal } from "@preact/signals";
import type { Context, Trace } from "warploom";
import { EmulatorFault, type EmulatorOptions, Profiler } from "warploom/emulator";
import {
  decodeElements,
  type ElementType,
  type LaunchFile,
  type PreparedLaunchFile,
  prepareLaunchFile,
} from "warploom/launch";
import { openContext } from "../app/device.ts";
import { attachDebugger } from "./debugging.ts";
import { checkLimits } from "./limits.ts";
import { fromError, fromReport, type Problem, withCudaPlaces } from "./problems.ts";
import { baseline, build, cancelBuild, cudaLines, held, launchFile, project, sourceProblems } from "./session.ts";

const MOST_PRINTED = 200_000;
/** To report its progress, a GPU runs a grid in slices. That would only distort the time of a smaller one. */
const SLICED_THREADS = 2 ** 18;

export type Mode = "Run" | "Check" | "Profile" | "Debug";
export const views = ["Results", "Output", "Problems", "Profile", "Debugger", "Timeline"] as const;

export interface ResultBuffer {
  readonly name: string;
  readonly type: ElementType;
  readonly bytes: Uint8Array;
  readonly values: ReturnType<typeof decodeElements>;
}

export interface Outcome {
  readonly mode: Mode;
  readonly status: "finished" | "failed" | "stopped";
  /** The PTX that its lines refer to. */
  readonly ptx: string;
  readonly problems: readonly Problem[];
  readonly file?: LaunchFile;
  readonly buffers?: readonly ResultBuffer[];
  readonly device?: string;
  readonly ms?: number;
  readonly trace?: Trace;
  readonly profiler?: Profiler;
}

export const view = signal<(typeof views)[number]>("Results");
export const running = signal<Mode | undefined>(undefined);
/** From 0 to 1, once a launch has said. */
export const progress = signal<number | undefined>(undefined);
export const printed = signal("");
export const outcome = signal<Outcome | undefined>(undefined);

/** The outcome, while its lines are still those of the PTX. */
export const freshOutcome = computed(() => (outcome.value?.ptx === project.value.ptx ? outcome.value : undefined));

export const problems = computed((): Problem[] => {
  const all = [...sourceProblems.value, ...(freshOutcome.value?.problems ?? [])];
  const distinct = new Map(all.map((problem) => [JSON.stringify(problem), problem]));
  return [...distinct.values()].map((problem) => withCudaPlaces(problem, cudaLines.value));
});

let current: AbortController | undefined;
let arrays: PreparedLaunchFile["arrays"] = new Map();

/** A pointer into one of the running launch's buffers, as its name and a number of bytes. */
export function describeAddress(pointer: bigint): string | undefined {
  for (const [name, { address, byteLength }] of arrays)
    if (pointer >= address && pointer - address <= byteLength) return `${name}+${pointer - address}`;
}

function print(text: string): void {
  const before = printed.peek();
  if (before.length >= MOST_PRINTED) return;
  const after = before + text;
  printed.value =
    after.length < MOST_PRINTED ? after : `${after.slice(0, MOST_PRINTED)}\n… and more, which is not shown`;
}

async function launch(context: Context, file: LaunchFile, ptx: string, signal: AbortSignal): Promise<Partial<Outcome>> {
  const module = await context.loadModule({ ptx, file: "kernel.ptx" });
  const prepared = await prepareLaunchFile(context, file, { module });
  arrays = prepared.arrays;
  let fraction = 0;
  const onProgress = (done: number, total: number): void => {
    fraction = (done / total) % 1;
  };
  const isLarge = file.launches.some(({ grid, block }) => [...grid, ...block].reduce((a, b) => a * b) > SLICED_THREADS);
  const events = prepared.enqueue(isLarge || context.device.kind === "emulator" ? { signal, onProgress } : {});
  const poll = setInterval(() => {
    const done = events.findLastIndex(({ status }) => status === "complete") + 1;
    progress.value = (done + fraction) / events.length || undefined;
  }, 100);
  await context.queue.finish().finally(() => clearInterval(poll));
  const reads = Object.entries(file.buffers ?? {}).map(async ([name, { type }]) => {
    const bytes = await prepared.read(name);
    return { name, type, bytes, values: decodeElements(type, bytes) };
  });
  return {
    buffers: await Promise.all(reads),
    ms: events.reduce((sum, { times }) => sum + times.ended - times.started, 0),
    device: context.device.kind === "emulator" ? "the emulator" : context.device.name,
    trace: context.queue.trace(),
  };
}

async function execute(mode: Mode, signal: AbortSignal): Promise<Outcome> {
  const isBuilt = await build();
  const { ptx } = project.value;
  const { file } = launchFile.value;
  const known = { mode, ptx, file, problems: [] };
  if (!isBuilt || !file || signal.aborted) return { ...known, status: "failed" };
  const profiler = mode === "Profile" ? new Profiler() : undefined;
  const emulator: EmulatorOptions = {
    checkers: mode === "Check",
    tracers: profiler && [profiler],
    debugger: mode === "Debug" ? attachDebugger(signal) : undefined,
  };
  let context: Context | undefined;
  signal.addEventListener("abort", () => context?.dispose());
  try {
    checkLimits(file);
    const device = mode === "Run" ? {} : { device: "emulator" as const };
    context = await openContext({ ...device, emulator, baseline: baseline.value, onPrint: print });
    signal.throwIfAborted();
    return { ...known, status: "finished", profiler, ...(await launch(context, file, ptx, signal)) };
  } catch (error) {
    const found = error instanceof EmulatorFault ? error.reports.map(fromReport) : fromError(error);
    return { ...known, status: "failed", problems: found };
  } finally {
    context?.dispose();
  }
}

function viewFor({ mode, status }: Outcome): (typeof views)[number] {
  if (status === "failed" || mode === "Check") return "Problems";
  if (mode === "Profile") return "Profile";
  return view.value === "Output" || view.value === "Timeline" ? view.value : "Results";
}

/** Asking for a run is what releases a held project. */
export async function run(mode: Mode): Promise<void> {
  reset();
  const controller = new AbortController();
  current = controller;
  batch(() => {
    held.value = false;
    running.value = mode;
    if (mode === "Debug") view.value = "Debugger";
  });
  const result = await execute(mode, controller.signal);
  if (controller.signal.aborted) return;
  controller.abort();
  batch(() => {
    running.value = undefined;
    outcome.value = result;
    view.value = viewFor(result);
  });
}

/** Ends any run, and forgets the last one. */
export function reset(): void {
  current?.abort();
  batch(() => {
    running.value = undefined;
    progress.value = undefined;
    outcome.value = undefined;
    printed.value = "";
  });
}

export function halt(): void {
  const mode = running.value;
  cancelBuild();
  current?.abort();
  running.value = undefined;
  if (mode) outcome.value = { mode, status: "stopped", ptx: project.value.ptx, problems: [] };
}
