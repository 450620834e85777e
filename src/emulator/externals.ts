import type { ThreadId } from "./reports.ts";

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

export type Externals = Readonly<Record<string, ExternalFunction>>;
