/** What is wrong with a project, from any of the compilers and checkers, in terms of the project's own files. */
import { CompileError, type Diagnostic, KernelFault, type SourceLocation } from "warploom";
import type { CudaDiagnostic } from "warploom/cuda";
import type { Place as CodePlace, Report, ThreadId, ThreadTarget } from "warploom/emulator";
import { LaunchFileError } from "warploom/launch";
import { cudaLinesOf, isPathOf } from "../code/line-links.ts";
import { messageOf } from "../ui/format.ts";
import type { Build } from "./build/compile.ts";
import { isPtx, LAUNCH_FILE, type Project } from "./project/project.ts";
import type { Place } from "./project/state.ts";

export interface Problem {
  readonly message: string;
  readonly severity: "error" | "warning";
  /** That of a fault or of a checker's report. */
  readonly kind?: string;
  /** To underline. The first is where to look. */
  readonly places: readonly ProblemPlace[];
}

export interface ProblemPlace extends Place {
  /** The thread that was there. With a `launch`, the debugger can go to it. */
  readonly by?: ThreadTarget;
}

const fileAt = ({ files }: Project, path: string): string | undefined =>
  (files.find(({ name }) => name === path) ?? files.find(({ name }) => isPathOf(path, name)))?.name;

/** Code that was inlined from a system header belongs to the project's line that called it. */
export function sourcePlace(project: Project, source: SourceLocation | undefined): Place | undefined {
  if (!source) return undefined;
  const file = fileAt(project, source.file);
  return file && source.line > 0 ? { file, line: source.line } : sourcePlace(project, source.inlinedAt);
}

export const placeOf = (project: Project, { source, ptxFile, ptxLine }: CodePlace): Place =>
  sourcePlace(project, source) ?? { file: ptxFile, line: ptxLine };

export function fromCudaDiagnostic(project: Project, diagnostic: CudaDiagnostic): Problem {
  const { file: path, line, column, severity, message } = diagnostic;
  const file = path.startsWith("/.warploom/") ? undefined : fileAt(project, path);
  if (!file) return { message: `${path.split("/").at(-1)}:${line}: ${message}`, severity, places: [] };
  return { message, severity, places: [{ file, line, column }] };
}

/** A mistake in PTX that someone wrote is the PTX's. One in PTX that the compiler wrote is the CUDA's. */
export function fromPtxDiagnostic({ project, modules }: Build, { file, span, message, notes }: Diagnostic): Problem {
  const own = { file, line: span.line, column: span.column, length: span.end - span.start };
  const isWritten = project.files.some(({ name }) => name === file && isPtx(name));
  const ptx = modules.find((module) => module.file === file)?.ptx ?? "";
  const source = file.replace(/\.ptx$/, "");
  const line = isWritten ? 0 : cudaLinesOf(ptx, source)[span.line - 1];
  return { message: [message, ...notes].join("\n"), severity: "error", places: [line ? { file: source, line } : own] };
}

/** The page has no option by the name that the runtime gives. */
const inPageTerms = (message: string): string => message.replace("raise loopBudget", "raise the loop budget");

export function fromReport(project: Project, report: Report, launch: number | undefined): Problem {
  const parties: (ThreadId & { place: CodePlace })[] = [report, ...(report.other ? [report.other] : [])];
  return {
    message: inPageTerms(report.message),
    severity: "error",
    kind: report.kind,
    places: parties.map(({ place, block, thread }) => ({ ...placeOf(project, place), by: { block, thread, launch } })),
  };
}

export function fromLaunchFileError(error: unknown): Problem {
  const position = error instanceof LaunchFileError ? error.position : undefined;
  return { message: messageOf(error), severity: "error", places: position ? [{ file: LAUNCH_FILE, ...position }] : [] };
}

export function fromError(build: Build, error: unknown): Problem[] {
  if (error instanceof CompileError) return error.diagnostics.map((each) => fromPtxDiagnostic(build, each));
  if (!(error instanceof KernelFault)) return [fromLaunchFileError(error)];
  const { message, kind, source, file, span, block, thread } = error.fault;
  const place = sourcePlace(build.project, source) ?? { file, line: span.line };
  return [{ message: inPageTerms(message), severity: "error", kind, places: [{ ...place, by: { block, thread } }] }];
}

/** Each mistake once, however many launches or tools found it, and errors before warnings. */
export function distinct(problems: readonly Problem[]): Problem[] {
  const byKey = new Map<string, Problem>();
  for (const problem of problems.toSorted((a, b) => a.severity.localeCompare(b.severity))) {
    const key = JSON.stringify([problem.kind ?? problem.message, problem.places.map(({ file, line }) => [file, line])]);
    if (!byKey.has(key)) byKey.set(key, problem);
  }
  return [...byKey.values()];
}
