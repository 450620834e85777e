import { KernelFault } from "../runtime/errors.ts";
import type { Finding } from "./machine/faults.ts";
import type { Place, Report, ThreadId } from "./options.ts";

export const formatThread = ({ block, thread }: ThreadId): string =>
  `block (${block.join(", ")}), thread (${thread.join(", ")})`;

export const formatPlace = ({ source, ptxFile, ptxLine }: Place): string =>
  source ? `${source.file}:${source.line} (${ptxFile}:${ptxLine})` : `${ptxFile}:${ptxLine}`;

/** A report as a few lines of text. */
export function formatReport(report: Report): string {
  const { message, kernel, place, memory, other } = report;
  const lines = [`${formatPlace(place)}: ${message}`, `  ${formatThread(report)} of ${kernel}: ${place.text}`];
  if (other) lines.push(`  against ${formatThread(other)} at ${formatPlace(other.place)}: ${other.place.text}`);
  if (memory) lines.push(`  ${memory.space} address 0x${memory.address.toString(16)}`);
  return lines.join("\n");
}

/** How a launch on the emulator fails. `fault` is the first of `reports`. */
export class EmulatorFault extends KernelFault {
  /** The checkers' reports in the order found, then the fault that ended the launch, if one did. */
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
