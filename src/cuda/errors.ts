import { WarploomError } from "../ptx/diagnostics.ts";

export interface CudaDiagnostic {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly severity: "error" | "warning";
  readonly message: string;
}

/** No compiler was found, it rejected the source, or the program could not be linked. */
export class CudaCompileError extends WarploomError {
  override name = "CudaCompileError";
  readonly diagnostics: readonly CudaDiagnostic[];

  constructor(message: string, diagnostics: readonly CudaDiagnostic[] = []) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

/** Reads clang's `file:3:7: error: …` and nvcc's `file(3): error: …`. */
export function parseDiagnostics(output: string): CudaDiagnostic[] {
  const pattern = /^(.+?)(?::(\d+):(\d+)|\((\d+)\)): (?:fatal |catastrophic )?(error|warning)[^:\n]*: (.*)$/gm;
  return Array.from(output.matchAll(pattern), ([, file, line, column, nvccLine, severity, message]) => ({
    file,
    line: Number(line ?? nvccLine),
    column: Number(column ?? 1),
    severity: severity === "error" ? "error" : "warning",
    message,
  }));
}
