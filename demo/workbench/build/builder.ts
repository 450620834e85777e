/** Keeps the open project's builds up to date. */
import { batch, computed, effect, signal } from "@preact/signals";
import { type CompilerProgress, type CudaCompiler, createCudaCompiler, type Task } from "warploom/cuda";
import { followKernels } from "../launch/state.ts";
import { compilesAlike, type Project } from "../project/project.ts";
import { generation, held, keptId, project } from "../project/state.ts";
import { type Build, buildProject } from "./compile.ts";
import { cancelInspection, inspect, inspection } from "./inspection.ts";

const TYPING_PAUSE_MS = 700;

/** What the compiler is doing, if anything. */
export const compiling = signal<CompilerProgress | undefined>(undefined);
/** The last ordinary build that succeeded. The code may have changed since. */
export const lastGoodBuild = signal<Build | undefined>(undefined);

const latest = signal<Build | undefined>(undefined);
/** The latest build, while it is that of the code as it stands. */
export const freshBuild = computed(() =>
  latest.value && compilesAlike(latest.value.project, project.value) ? latest.value : undefined,
);

/** The compiler is a large download, so a visitor who only looks is not sent it. */
const isWanted = signal(false);
let lastDebugBuild: Build | undefined;
let compiler: CudaCompiler | undefined;
let stopping = new AbortController();
let queue: Promise<unknown> = Promise.resolve();

async function loadCompiler(task: Task): Promise<CudaCompiler> {
  compiler ??= await createCudaCompiler(task);
  return compiler;
}

async function compile(source: Project, debug: boolean, signal: AbortSignal): Promise<Build> {
  const onProgress = (progress: CompilerProgress): void => {
    if (!signal.aborted) compiling.value = progress;
  };
  onProgress({ step: "Compiling", done: 0, total: 1 });
  const task = { signal, onProgress };
  const built = await buildProject(source, { ...task, debug, compiler: () => loadCompiler(task) });
  if (!signal.aborted) compiling.value = undefined;
  return built;
}

async function bringUpToDate(debug: boolean, signal: AbortSignal): Promise<Build | undefined> {
  const [source, opened] = [project.peek(), generation.peek()];
  const isOver = (): boolean => signal.aborted || held.peek() || opened !== generation.peek();
  if (isOver()) return undefined;
  const known = debug ? lastDebugBuild : lastGoodBuild.peek();
  const built = known && compilesAlike(known.project, source) ? known : await compile(source, debug, signal);
  if (isOver()) return undefined;
  batch(() => {
    latest.value = built;
    if (built.hasFailed) return;
    if (debug) lastDebugBuild = built;
    else lastGoodBuild.value = built;
  });
  if (built.hasFailed || debug) return built;
  const before = inspection.peek();
  const inspected = inspect(built);
  // A program can run without this. Kernels cannot, as their launches depend on it.
  if (built.program) return built;
  const after = await inspected;
  if (!after || isOver()) return undefined;
  if (after !== before) followKernels(after.kernels);
  return built;
}

/** Builds the code as it stands, after any earlier build. Gives nothing if it is stopped, or another project opens. */
export function build({ debug = false } = {}): Promise<Build | undefined> {
  const { signal } = stopping;
  const result = queue.then(() => bringUpToDate(debug, signal));
  queue = result.catch(() => {});
  return result;
}

export function cancelBuild(): void {
  stopping.abort();
  stopping = new AbortController();
  cancelInspection();
  compiling.value = undefined;
}

export function forgetBuilds(): void {
  cancelInspection();
  lastDebugBuild = undefined;
  for (const kept of [latest, lastGoodBuild, inspection]) kept.value = undefined;
}

export function wantBuilds(): void {
  isWanted.value = true;
}

/** Rebuilds whenever typing pauses, until the result is called. */
export function buildOnEdits(): () => void {
  const code = computed(() => project.value.files);
  const flags = computed(() => project.value.flags);
  return effect(() => {
    code.value;
    flags.value;
    generation.value;
    if (held.value || !(isWanted.value || keptId.value)) return;
    const timer = setTimeout(build, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
