import { demangle } from "../ptx/demangle.ts";
import type { SourceLocation, Span } from "../ptx/diagnostics.ts";
import type { Dim3, StateSpace } from "../ptx/types.ts";
import { KernelFault } from "../runtime/errors.ts";

export interface ThreadId {
  readonly block: Dim3;
  readonly thread: Dim3;
}

/** An instruction's place. */
export interface Place {
  /** The PTX name of the kernel or device function. */
  readonly function: string;
  /** The instruction's index within that function. */
  readonly pc: number;
  readonly ptxFile: string;
  readonly ptxLine: number;
  readonly text: string;
  /** Present when the PTX was compiled with line information. */
  readonly source?: SourceLocation;
}

export type ReportKind =
  | "out-of-bounds"
  | "misaligned"
  | "freed"
  | "bad-free"
  | "uninitialized"
  | "race"
  | "divergent-barrier"
  | "deadlock"
  | "warp-mask"
  | "trap"
  | "assert"
  | "stack-overflow"
  | "heap-overflow"
  | "log-overflow"
  | "instruction-budget"
  | "loop-budget"
  | "bad-operand";

/** A bug that the emulator found in a kernel. */
export interface Report extends ThreadId {
  readonly kind: ReportKind;
  readonly message: string;
  readonly kernel: string;
  readonly place: Place;
  readonly memory?: {
    readonly space: StateSpace;
    readonly address: bigint;
    /** The buffer or variable at or nearest to the address. */
    readonly allocation: string;
  };
  /** The other party to a race, a divergent barrier or a deadlock. */
  readonly other?: ThreadId & { readonly place: Place };
}

/** A report with the PTX span that a `KernelFault` needs. Plain data, so that a worker can send it. */
export interface Finding {
  readonly report: Report;
  readonly span: Span;
}

export const formatThread = ({ block, thread }: ThreadId): string =>
  `block (${block.join(", ")}), thread (${thread.join(", ")})`;

export const formatPlace = ({ source, ptxFile, ptxLine }: Place): string =>
  source ? `${source.file}:${source.line} (${ptxFile}:${ptxLine})` : `${ptxFile}:${ptxLine}`;

/** As the source names it. */
export function formatFunction(symbol: string): string {
  const cpp = demangle(symbol);
  return cpp ? cpp.name + cpp.templateArguments : symbol;
}

/** A report as a few lines of text. */
export function formatReport(report: Report): string {
  const { message, kernel, place, memory, other } = report;
  const lines = [
    `${formatPlace(place)}: ${message}`,
    `  ${formatThread(report)} of ${formatFunction(kernel)}: ${place.text}`,
  ];
  if (other) lines.push(`  against ${formatThread(other)} at ${formatPlace(other.place)}: ${other.place.text}`);
  if (memory) lines.push(`  ${memory.space} address 0x${memory.address.toString(16)}`);
  return lines.join("\n");
}

/** How a launch on the emulator fails. `fault` is the first of `reports`. */
export class EmulatorFault extends KernelFault {
  /** The checkers' reports, then the fault that ended the launch, if one did. */
  readonly reports: readonly Report[];

  /** @internal */
  constructor(findings: readonly Finding[]) {
    const [{ report, span }] = findings;
    const { kind, message, kernel, block, thread, place } = report;
    // A GPU does not tell one bad address from another.
    const isAddress = ["out-of-bounds", "misaligned", "freed", "bad-free"].includes(kind);
    super({
      kind: isAddress ? "illegal-address" : kind,
      message,
      kernel,
      block,
      thread,
      file: place.ptxFile,
      span,
      source: place.source,
    });
    this.reports = findings.map((finding) => finding.report);
    this.message = this.reports.map(formatReport).join("\n");
  }
}
