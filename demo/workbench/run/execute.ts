/** Runs a build once, on the chosen device or under one of the emulator's tools. */
import type { Context } from "warploom";
import { type Checker, EmulatorFault, type EmulatorOptions, Profiler } from "warploom/emulator";
import { openContext } from "../../app/device.ts";
import { distinct, fromError, fromReport, type Problem } from "../problems.ts";
import type { Outcome, Results, RunRequest } from "./outcome.ts";
import { runKernels } from "./run-kernels.ts";
import { runWholeProgram } from "./run-program.ts";

/** A program may repeat its mistakes in any number of launches. */
const MOST_REPORTS = 1000;
/** A launch file's buffers start as zeros. What `cudaMalloc` gives does so here, but need not on NVIDIA's GPUs. */
const PROGRAM_CHECKERS: readonly Checker[] = ["memory", "uninitialized", "unwritten", "races", "synchronization"];

/** Never rejects: what went wrong is among the outcome's problems. */
export async function execute(request: RunRequest): Promise<Outcome> {
  const { mode, project, build, signal, loopBudget, baseline, onPrint } = request;
  const problems: Problem[] = [];
  let launch: number | undefined;
  const isChecked = mode === "Check";
  // A lesson's goals may be about speed.
  const profiler = mode === "Profile" || (isChecked && project.lesson) ? new Profiler() : undefined;
  const counter = {
    launchStarted(): void {
      launch = (launch ?? 0) + 1;
    },
  };
  const emulator: EmulatorOptions = {
    checkers: isChecked && (build.program ? PROGRAM_CHECKERS : true),
    tracers: [...(isChecked ? [counter] : []), ...(profiler ? [profiler] : [])],
    debugger: request.debugger,
    onReport(report) {
      if (problems.length < MOST_REPORTS) problems.push(fromReport(project, report, launch));
    },
  };
  const onError = (error: unknown): void => {
    const isReported = error instanceof EmulatorFault && problems.some(({ kind }) => kind);
    if (!isReported) problems.push(...fromError(build, error));
  };

  let context: Context | undefined;
  let results: Results | undefined;
  const close = (): void => context?.dispose();
  signal.addEventListener("abort", close);
  try {
    const device = mode === "Run" ? {} : { device: "emulator" as const };
    context = await openContext({ ...device, emulator, loopBudget, baseline, onPrint: (text) => onPrint(text, "out") });
    signal.throwIfAborted();
    results = await (build.program ? runWholeProgram : runKernels)(context, request, onError);
  } catch (error) {
    onError(error);
  }
  const trace = results && !signal.aborted ? context?.queue.trace() : undefined;
  signal.removeEventListener("abort", close);
  close();
  return {
    ...{ mode, project, profiler, trace, ...results },
    status: signal.aborted ? "stopped" : problems.length > 0 || results?.exitStatus ? "failed" : "finished",
    problems: signal.aborted ? [] : distinct(problems),
    device: context?.device.kind === "emulator" ? "the emulator" : context?.device.name,
  };
}
