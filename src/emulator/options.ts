import type { SourceLocation } from "../ptx/diagnostics.ts";
import type { Dim3, StateSpace } from "../ptx/types.ts";

/** Settings of a context on the emulator. */
export interface EmulatorOptions {
  /**
   * How many threads share a launch's blocks, the calling thread included. The default is one a core, at most 8.
   * Checkers, tracers and the debugger run on one thread, as does everything where shared memory is unavailable.
   */
  readonly workers?: number;
  /** `true` turns on every checker. A launch that raises one fails once it has ended. */
  readonly checkers?: boolean | readonly Checker[];
  /** Receives each checker's report, and each fault, when it is found. */
  readonly onReport?: (report: Report) => void;
  /** The thread-instructions that one launch may execute before it fails. */
  readonly instructionBudget?: number;
  /** Called between the time slices of a long launch. */
  readonly onProgress?: (progress: Progress) => void;
  /** Aborting fails the running launch and all later ones. */
  readonly signal?: AbortSignal;
  /** JavaScript bodies for the functions that a module only declares, by their PTX names. */
  readonly externals?: Readonly<Record<string, ExternalFunction>>;
  /** Trace hooks. `Profiler` and `Debugger` are tracers. */
  readonly tracers?: readonly Tracer[];
}

/** Out-of-bounds, misaligned and freed accesses and deadlocks always fail a launch; `memory` adds guard zones. */
export type Checker = "memory" | "uninitialised" | "races" | "synchronisation";

export interface Progress {
  readonly kernel: string;
  readonly blocksDone: number;
  readonly blocks: number;
  /** Thread-instructions so far. */
  readonly instructions: number;
  /** Fails this launch, and leaves the context usable. */
  cancel(): void;
}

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
  | "uninitialised"
  | "race"
  | "divergent-barrier"
  | "deadlock"
  | "warp-mask"
  | "trap"
  | "assert"
  | "stack-overflow"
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

/**
 * Called once for each active thread. Floats and integers of up to 32 bits are numbers, 64-bit integers and pointers
 * are bigints, and structs are bytes. Compilers declare most parameters as plain bits: see `ExternalCall.float`.
 */
export type ExternalFunction = (call: ExternalCall, ...args: never[]) => ExternalValue | undefined;

export type ExternalValue = number | bigint | Uint8Array;

export interface ExternalCall extends ThreadId {
  /** A live view of `length` bytes at a generic address. */
  memory(address: bigint, length: number): DataView;
  /** The float whose bits an argument holds: an `f32` for a number, an `f64` for a bigint. */
  float(bits: number | bigint): number;
  /** The bytes of a float, to return where the result is declared as plain bits. */
  floatResult(value: number): Uint8Array;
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
