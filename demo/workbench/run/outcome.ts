import type { Trace } from "warploom";
import type { Debugger, Profiler } from "warploom/emulator";
import type { ElementType } from "warploom/launch";
import type { ProgramAllocation } from "warploom/program";
import type { Build } from "../build/compile.ts";
import type { Problem } from "../problems.ts";
import type { Project } from "../project/project.ts";

export type Mode = "Run" | "Check" | "Profile" | "Debug";

export interface RunRequest {
  readonly mode: Mode;
  readonly project: Project;
  readonly build: Build;
  readonly signal: AbortSignal;
  readonly loopBudget?: number;
  readonly baseline?: boolean;
  readonly debugger?: Debugger;
  /** Read when a program wants input and its project gives none. */
  readonly typedInput?: AsyncIterable<string>;
  readonly onPrint: (text: string, stream: "out" | "error") => void;
  /** From 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

export interface LaunchRecord {
  readonly kernel: string;
  readonly grid: readonly number[];
  readonly block: readonly number[];
  readonly shared?: number;
  /** The bits of each argument that is a number or a pointer. */
  readonly args: readonly (bigint | undefined)[];
}

export interface ResultBuffer {
  readonly name: string;
  readonly type: ElementType;
  readonly bytes: Uint8Array;
  /** How likely it is to be what the run was for. */
  readonly interest: number;
  /** The length of its rows, if a grid of two dimensions suggests one. */
  readonly width?: number;
}

/** What a run leaves behind. */
export interface Results {
  /** The first thousand of them. */
  readonly launches: readonly LaunchRecord[];
  readonly launchCount: number;
  /** The device's time for the launches. */
  readonly ms: number;
  /** Of a launch file. */
  readonly buffers?: readonly ResultBuffer[];
  /** Of a program. */
  readonly allocations?: readonly ProgramAllocation[];
  readonly exitStatus?: number;
  readonly written?: Readonly<Record<string, Uint8Array>>;
}

export interface Outcome extends Partial<Results> {
  readonly mode: Mode;
  readonly status: "finished" | "failed" | "stopped";
  /** As it was when the run began. */
  readonly project: Project;
  readonly problems: readonly Problem[];
  readonly device?: string;
  readonly trace?: Trace;
  readonly profiler?: Profiler;
}

/** Whether the checkers saw at least one launch, the run reached its end, and nothing went wrong on the way. */
export const isAllClear = ({ mode, status, launchCount = 0, problems }: Outcome): boolean =>
  mode === "Check" && status === "finished" && launchCount > 0 && problems.length === 0;

/** The tracks of the streams that a program created. */
export const streamsOf = ({ trace }: Outcome): number[] =>
  (trace?.traceEvents ?? [])
    .filter(({ ph, args }) => ph === "M" && /^stream \d/.test(String(args.name)))
    .map(({ tid }) => tid);

/** The length of a row for a grid of two dimensions: an argument that it just covers, or else its own width. */
export function rowLengthOf({ grid, block, args }: LaunchRecord, length: number): number | undefined {
  if ((grid[1] ?? 1) * (block[1] ?? 1) === 1) return undefined;
  const threads = grid[0] * block[0];
  const covered = args.map(Number).filter((value) => value <= threads && value > threads - block[0]);
  return [...covered, threads].find((width) => length % width === 0);
}
