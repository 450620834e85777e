import type { LaunchShape, Linked } from "../machine/launch.ts";
import type { Finding } from "../reports.ts";

/** Asks a worker to claim blocks of a launch until none is left. */
export interface Assignment {
  /** Absent when the kernel is that of the worker's previous assignment. */
  readonly linked: Linked | undefined;
  readonly launch: LaunchShape;
  readonly regions: readonly { id: number; label: string; size: number; storage: ArrayBufferLike }[];
  readonly freed: ReadonlyMap<number, string>;
  readonly queue: SharedArrayBuffer;
  readonly slot: number;
}

export type Printed = readonly [block: number, text: string];

/** A worker also sends one with nothing in it as soon as it has started. */
export interface Outcome {
  readonly printed: readonly Printed[];
  readonly finding?: Finding;
  /** Something other than a fault of the kernel went wrong. */
  readonly error?: unknown;
}
