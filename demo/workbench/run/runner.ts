/** Starts and stops the open project's runs. */
import { batch, computed, effect, signal } from "@preact/signals";
import { build, cancelBuild, wantBuilds } from "../build/builder.ts";
import type { Build } from "../build/compile.ts";
import { attachDebugger, type Destination } from "../debug/session.ts";
import { compilesAlike, runsAlike } from "../project/project.ts";
import { kind, project, release } from "../project/state.ts";
import { type View, view } from "../views/view.ts";
import { answer, clearConsole, flushConsole, print, transcript, typedLines } from "./console.ts";
import { execute } from "./execute.ts";
import type { Mode, Outcome } from "./outcome.ts";
import { baseline, loopBudget } from "./settings.ts";

export const running = signal<Mode | undefined>(undefined);
/** What is being run, once it is built. */
export const runningBuild = signal<Build | undefined>(undefined);
/** From 0 to 1, once a launch has said. */
export const progress = signal<number | undefined>(undefined);
export const outcome = signal<Outcome | undefined>(undefined);

/** The outcome, for as long as running the project again would be the same run. */
export const freshOutcome = computed(() =>
  outcome.value && runsAlike(outcome.value.project, project.value) ? outcome.value : undefined,
);

let current: AbortController | undefined;

async function buildFor(mode: Mode): Promise<Build | undefined> {
  if (mode !== "Debug" || kind.peek() === "ptx") return build();
  // Launches are fitted to the ordinary build.
  if (kind.peek() === "kernels") {
    const ordinary = await build();
    if (!ordinary || ordinary.hasFailed) return ordinary;
  }
  return build({ debug: true });
}

async function buildAndRun(mode: Mode, signal: AbortSignal, destination?: Destination): Promise<Outcome> {
  let built = await buildFor(mode);
  // Typing goes on while the compiler works.
  while (built && !signal.aborted && !compilesAlike(built.project, project.peek())) built = await buildFor(mode);
  const source = project.peek();
  if (!built || built.hasFailed || signal.aborted)
    return { mode, project: source, status: built ? "failed" : "stopped", problems: [] };
  runningBuild.value = built;
  const showConsole = (): void => {
    view.value = "Console";
  };
  return execute({
    ...{ mode, project: source, build: built, signal, loopBudget: loopBudget.peek(), baseline: baseline.peek() },
    debugger: mode === "Debug" ? attachDebugger(built, signal, destination) : undefined,
    typedInput: typedLines(destination !== undefined, showConsole),
    onPrint(text, stream) {
      if (!signal.aborted) print(text, stream);
    },
    onProgress(fraction) {
      if (!signal.aborted) progress.value = fraction || undefined;
    },
  });
}

function viewFor({ mode, status, problems, buffers, allocations, device, exitStatus }: Outcome): View {
  const hasNotRun = status === "failed" && !device;
  // A program's console tells of its faults, among what it printed. Only Problems can raise the loop budget.
  const isTold = exitStatus !== undefined && problems.every(({ kind }) => kind !== "loop-budget");
  if (mode === "Run" && status === "failed" && isTold) return "Console";
  if (hasNotRun || problems.length > 0 || mode === "Check") return "Problems";
  if (mode === "Profile") return "Profile";
  const hasMemory = Boolean(buffers?.length || allocations?.length);
  if (view.value === "Timeline" || (view.value === "Memory" && hasMemory)) return view.value;
  return hasMemory && !transcript.peek().passages.length ? "Memory" : "Console";
}

function end(result: Outcome | undefined): void {
  current?.abort();
  batch(() => {
    for (const state of [running, runningBuild, progress, answer]) state.value = undefined;
    flushConsole();
    outcome.value = result;
  });
}

/** Asking for a run is what releases a held project. The debugger may be given a thread to go to. */
export async function run(mode: Mode, destination?: Destination): Promise<void> {
  end(undefined);
  const controller = new AbortController();
  current = controller;
  batch(() => {
    release();
    wantBuilds();
    clearConsole();
    running.value = mode;
    if (mode === "Debug") view.value = "Debugger";
    else if (view.value !== "Memory" && view.value !== "Timeline") view.value = "Console";
  });
  const result = await buildAndRun(mode, controller.signal, destination);
  if (controller.signal.aborted) return;
  batch(() => {
    end(result);
    view.value = viewFor(result);
  });
}

/** Ends any run, and forgets the last one. */
export function reset(): void {
  end(undefined);
  clearConsole();
  view.value = "Console";
}

function stopRun(): void {
  const mode = running.peek();
  const source = runningBuild.peek()?.project ?? project.peek();
  if (mode) end({ mode, status: "stopped", project: { ...project.peek(), files: source.files }, problems: [] });
}

export function halt(): void {
  cancelBuild();
  stopRun();
}

/** The debugger's lines and values would be those of code that is gone. */
export function stopDebuggingOnEdits(): () => void {
  return effect(() => {
    const built = runningBuild.value;
    if (running.value === "Debug" && built && !compilesAlike(built.project, project.value)) stopRun();
  });
}
