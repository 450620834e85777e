import type { CommandTarget } from "./command-target.ts";

export type EventStatus = "queued" | "submitted" | "running" | "complete" | "failed";

/** Milliseconds on the clock of `performance.now()`. */
export interface EventTimes {
  readonly queued: number;
  readonly submitted: number;
  readonly started: number;
  readonly ended: number;
}

/** The progress of one command. Await it, or name it in another command's `waitFor`. It needs no disposal. */
export interface DeviceEvent extends PromiseLike<void> {
  readonly label: string;
  /** The queue or stream that it was enqueued on. */
  readonly queue: CommandTarget;
  /** Only host tasks report `running`: WebGPU does not say when a command starts. */
  readonly status: EventStatus;
  /** Throws unless the command is complete and was on a profiling queue. */
  readonly times: EventTimes;
  catch<T = never>(onRejected: (error: unknown) => T | PromiseLike<T>): Promise<T | undefined>;
}

export interface CommandOptions {
  /** Events of any queue or context, and promises. The command runs after them, and fails if one of them does. */
  readonly waitFor?: readonly PromiseLike<unknown>[];
  /** Its name in events and traces. */
  readonly label?: string;
}
