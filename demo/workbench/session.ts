/** The project that is open, and what the compilers make of it. */
import { batch, computed, effect, signal } from "@preact/signals";
import { type LaunchFile, parseLaunchFile } from "warploom/launch";
import { isCalled, titleOf } from "../code/kernels.ts";
import { type Cursor, cudaLinesOf } from "../code/line-links.ts";
import type { TranslationRequest } from "../code/translate.ts";
import { NOT_TRANSLATED, Translator } from "../code/translator.ts";
import { compileCuda, findCompiler } from "./cuda-compiler.ts";
import { prefillLaunch } from "./prefill.ts";
import { fromDiagnostic, fromError, type Problem } from "./problems.ts";
import { formatLaunchFile, type Project } from "./project.ts";

const TYPING_PAUSE_MS = 400;

export const project = signal<Project>({ cuda: "", ptx: "", launch: "" });
/** A stranger's project is only shown. No compiler sees it while this is set. */
export const held = signal(false);
/** Counts the projects that have been opened: each starts with fresh editors. */
export const generation = signal(0);
export const baseline = signal(false);
export const cursor = signal<Cursor | undefined>(undefined);
/** The name of the dev server's CUDA compiler. */
export const compiler = signal<string | undefined>(undefined);
export const translated = signal(NOT_TRANSLATED);
/** The compiler that is at work. */
export const compiling = signal<string | undefined>(undefined);

const cudaProblems = signal<readonly Problem[]>([]);
const translator = new Translator();
const ptx = computed(() => project.value.ptx);
const launchText = computed(() => project.value.launch);
/** The CUDA that the PTX stands for. */
let compiledCuda = "";
/** Those of the last launch file that made sense. */
let shapes: TranslationRequest["launches"] = [];
let translatedFor = "";
let cancellations = 0;
let building = findCompiler().then((name) => {
  compiler.value = name;
  return true;
});

export const cudaLines = computed(() => (project.value.cuda ? cudaLinesOf(ptx.value) : []));

export const launchFile = computed((): { file?: LaunchFile; problems: Problem[] } => {
  try {
    return {
      file: launchText.value ? parseLaunchFile(launchText.value, "launch.json") : { launches: [] },
      problems: [],
    };
  } catch (error) {
    return { problems: fromError(error) };
  }
});

export const sourceProblems = computed((): Problem[] => {
  const { diagnostics, failure } = translated.value;
  const unplaced = failure ? [{ message: failure, places: [] }] : [];
  return [...cudaProblems.value, ...diagnostics.map(fromDiagnostic), ...unplaced, ...launchFile.value.problems];
});

export function edit(change: Partial<Project>): void {
  project.value = { ...project.peek(), ...change };
}

export function open(opened: Project, { hold = false } = {}): void {
  cancelBuild();
  compiledCuda = opened.ptx ? opened.cuda : "";
  translatedFor = "";
  batch(() => {
    project.value = opened;
    generation.value++;
    held.value = hold;
    cursor.value = undefined;
    cudaProblems.value = [];
    translated.value = NOT_TRANSLATED;
  });
}

export function cancelBuild(): void {
  cancellations++;
  translator.cancel();
  compiling.value = undefined;
}

/** Brings the PTX and the WGSL up to date, after any earlier build. Resolves to whether the PTX is the CUDA's. */
export function build(): Promise<boolean> {
  const ticket = cancellations;
  const isWanted = (): boolean => ticket === cancellations && !held.peek();
  building = building.then(async () => {
    if (isWanted()) await compile(isWanted);
    if (isWanted()) await translate();
    compiling.value = undefined;
    return !needsCompiling(project.peek().cuda);
  });
  return building;
}

const needsCompiling = (cuda: string): boolean => Boolean(cuda && compiler.peek()) && cuda !== compiledCuda;

/** The project to keep or pass on. Whoever opens it trusts its PTX, so PTX that lags behind the CUDA is left out. */
export function snapshot(): Project {
  return needsCompiling(project.value.cuda) ? { ...project.value, ptx: "" } : project.value;
}

async function compile(isWanted: () => boolean): Promise<void> {
  const { cuda } = project.peek();
  if (!needsCompiling(cuda)) {
    cudaProblems.value = [];
    return;
  }
  compiling.value = compiler.peek();
  const result = await compileCuda(cuda);
  if (!isWanted()) return;
  cudaProblems.value = result.problems;
  if (result.ptx === undefined) return;
  compiledCuda = cuda;
  edit({ ptx: result.ptx });
}

async function translate(): Promise<void> {
  shapes = launchFile.peek().file?.launches.map(({ kernel, block, shared }) => ({ kernel, block, shared })) ?? shapes;
  const request = { ptx: ptx.peek(), launches: shapes, baseline: baseline.peek() };
  if (!request.ptx || translatedFor === JSON.stringify(request)) return;
  compiling.value = "Warploom";
  const result = await translator.translate(request);
  if (!result) return;
  translatedFor = JSON.stringify(request);
  translated.value = result;
  if (launchText.peek() || result.kernels.length === 0) return;
  edit({
    launch: formatLaunchFile(
      prefillLaunch({ launches: [] }, 0, result.kernels[0], result.kernels, project.peek().cuda),
    ),
  });
  await translate();
}

/** A kernel's name as people know it. */
export function displayName(name: string): string {
  const kernel = translated.value.kernels.find((each) => isCalled(each, name));
  return kernel ? titleOf(kernel) : name;
}

/** Rebuilds whenever typing pauses, until the result is called. */
export function buildOnEdits(): () => void {
  return effect(() => {
    project.value;
    baseline.value;
    if (held.value) return;
    const timer = setTimeout(build, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
