import type { SourceLocation } from "../ptx/diagnostics.ts";
import type { Dim3, StateSpace } from "../ptx/types.ts";
import type { Debugger } from "./debugger/debugger.ts";

/** Settings of a context on the emulator. */
export interface EmulatorOptions {
  /**
   * How many threads share a launch's blocks, the calling thread included. The default is one a core, at most 8.
   * Checkers, tracers and the debugger run on one thread, as does everything where shared memory is unavailable.
   */
  readonly workers?: number;
  /** `true` turns on every checker but `unwritten`. A launch that raises one fails once it has ended. */
  readonly checkers?: boolean | readonly Checker[];
  /** Receives each checker's report, and each fault, when it is found. */
  readonly onReport?: (report: Report) => void;
  /** The thread-instructions that one launch may execute before it fails. */
  readonly instructionBudget?: number;
  /** JavaScript bodies for the functions that a module only declares, by their PTX names. */
  readonly externals?: Readonly<Record<string, ExternalFunction>>;
  /** Trace hooks, such as a `Profiler`. */
  readonly tracers?: readonly Tracer[];
  readonly debugger?: Debugger;
}

/**
 * Out-of-bounds, misaligned and freed accesses and deadlocks fail a launch with or without checkers. `memory` also
 * bounds each variable. `unwritten` takes the zeros of a new array for uninitialised, as `cudaMalloc`'s would be.
 */
export type Checker = "memory" | "uninitialized" | "unwritten" | "races" | "synchronization";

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

/** Called once for each active thread. */
export type ExternalFunction = (call: ExternalCall) => void;

/** PTX declares most parameters as plain bits, so the function says how to read them. All views are little-endian. */
export interface ExternalCall extends ThreadId {
  /** The bytes of each argument. */
  readonly args: readonly DataView[];
  /** Receives the bytes of the result. Starts as zeros. */
  readonly result: DataView;
  /** A live view of `length` bytes at a generic address. An address out of bounds fails the launch. */
  memory(address: bigint, length: number): DataView;
}

export interface LaunchInfo {
  readonly kernel: string;
  readonly grid: Dim3;
  readonly block: Dim3;
}

/** One instruction of one warp. */
export interface TraceEvent {
  readonly block: Dim3;
  /** The warp's index within its block. */
  readonly warp: number;
  readonly place: Place;
  readonly callDepth: number;
  /** The lanes that are at the instruction, a bit each. */
  readonly active: number;
  /** Those of them whose guard holds: of a conditional branch, the ones that take it. */
  readonly enabled: number;
  /** Whether the instruction sent the active lanes different ways. False before it has run. */
  readonly diverged: boolean;
  /** What each lane read or wrote. Empty before the instruction has run. */
  readonly accesses: readonly MemoryAccess[];
}

export interface MemoryAccess {
  readonly lane: number;
  readonly kind: "read" | "write" | "atomic";
  /** The space that the address turned out to lie in. */
  readonly space: StateSpace;
  /** The number of a global or constant allocation: the high word of its addresses. */
  readonly allocation: number;
  readonly offset: number;
  readonly size: number;
}

export interface Tracer {
  launchStarted?(launch: LaunchInfo): void;
  beforeInstruction?(event: TraceEvent): void;
  afterInstruction?(event: TraceEvent): void;
  /** Also called when the launch has failed. */
  launchEnded?(launch: LaunchInfo): void;
}
