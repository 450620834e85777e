/** A stretch of PTX text. `start` and `end` index the text; `line` and `column` count from 1. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly column: number;
}

/** A place in the source that the PTX was compiled from, as `.loc` gives it. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly inlinedAt?: SourceLocation;
}

/** One problem: its place, its cause and, in `notes`, what to do about it. */
export interface Diagnostic {
  /** A stable kebab-case name, such as `unknown-register`. */
  readonly code: string;
  readonly message: string;
  readonly file: string;
  readonly span: Span;
  readonly notes: readonly string[];
}

/** Shortens hostile names, so that messages stay readable. */
export const brief = (text: string): string => (text.length > 120 ? `${text.slice(0, 117)}...` : text);

export function formatDiagnostic({ file, span, message, notes }: Diagnostic): string {
  return [`${file}:${span.line}:${span.column}: ${message}`, ...notes.map((note) => `  note: ${note}`)].join("\n");
}

/** The base of every error that Warploom throws on purpose. */
export class WarploomError extends Error {
  override name = "WarploomError";
}

/** PTX that is malformed, or a kernel that cannot run on the device. */
export class CompileError extends WarploomError {
  override name = "CompileError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** A bug in Warploom itself. */
export class InternalError extends WarploomError {
  override name = "InternalError";

  constructor(message: string, options?: ErrorOptions) {
    super(`${message} (this is a bug in Warploom; please report it with the PTX)`, options);
  }
}

/** The remedy for a name that no module defines. Without the flag, nvcc drops or hides what only another file uses. */
export const LINKING_ADVICE =
  "load the module that defines it along with this one; nvcc must compile both with -rdc=true";
