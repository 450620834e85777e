import { type SourceLocation, type Span, WarploomError } from "../ptx/diagnostics.ts";
import type { Dim3 } from "../ptx/types.ts";

/** A call that cannot be carried out as written. It has changed nothing. */
export class UsageError extends WarploomError {
  override name = "UsageError";
}

/** A launch whose arguments or shape do not suit the kernel or the device. */
export class LaunchError extends UsageError {
  override name = "LaunchError";
}

/** There is no such device, it was lost, or its context was disposed. */
export class DeviceError extends WarploomError {
  override name = "DeviceError";
}

export class OutOfMemoryError extends WarploomError {
  override name = "OutOfMemoryError";
}

export interface Fault {
  /** A stable kebab-case name, such as `trap`, `assert`, `illegal-address` or `loop-budget`. */
  readonly kind: string;
  readonly message: string;
  readonly kernel: string;
  readonly block: Dim3;
  readonly thread: Dim3;
  /** The PTX file, and the place in it. */
  readonly file: string;
  readonly span: Span;
  readonly source?: SourceLocation;
}

/** A kernel went wrong while it ran. */
export class KernelFault extends WarploomError {
  override name = "KernelFault";
  readonly fault: Fault;

  constructor(fault: Fault) {
    const { file, span, message, kernel, block, thread, source } = fault;
    const origin = source ? `, at ${source.file}:${source.line}` : "";
    super(
      `${file}:${span.line}: ${message}\n  in ${kernel}, block (${block.join(", ")}), thread (${thread.join(", ")})${origin}`,
    );
    this.fault = fault;
  }
}
