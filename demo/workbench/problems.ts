import { CompileError, type Diagnostic, KernelFault } from "warploom";
import { formatReport, type Report } from "warploom/emulator";
import { LaunchFileError } from "warploom/launch";
import { messageOf } from "../ui/format.ts";

/** Something wrong, with the places to underline. The first is where to look. */
export interface Problem {
  readonly message: string;
  readonly severity?: "error" | "warning";
  readonly places: readonly ProblemPlace[];
}

export interface ProblemPlace {
  readonly pane: "CUDA" | "PTX" | "JSON";
  readonly line: number;
  readonly column?: number;
  readonly length?: number;
}

export function fromDiagnostic({ message, notes, span: { line, column, start, end } }: Diagnostic): Problem {
  return { message: [message, ...notes].join("\n"), places: [{ pane: "PTX", line, column, length: end - start }] };
}

export function fromReport(report: Report): Problem {
  const parties = [report.place, ...(report.other ? [report.other.place] : [])];
  return { message: formatReport(report), places: parties.map(({ ptxLine }) => ({ pane: "PTX", line: ptxLine })) };
}

export function fromError(error: unknown): Problem[] {
  if (error instanceof CompileError) return error.diagnostics.map(fromDiagnostic);
  const places: ProblemPlace[] = [];
  if (error instanceof KernelFault) places.push({ pane: "PTX", line: error.fault.span.line });
  if (error instanceof LaunchFileError && error.position) places.push({ pane: "JSON", ...error.position });
  return [{ message: messageOf(error), places }];
}

/** Puts the CUDA lines behind a problem's PTX lines before them. */
export function withCudaPlaces(problem: Problem, cudaLines: readonly number[]): Problem {
  const lines = problem.places.map(({ pane, line }) => (pane === "PTX" ? cudaLines[line - 1] : 0)).filter(Boolean);
  return {
    ...problem,
    places: [...[...new Set(lines)].map((line) => ({ pane: "CUDA" as const, line })), ...problem.places],
  };
}
