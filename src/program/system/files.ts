import type { Fd } from "@bjorn3/browser_wasi_shim";

/** The files that a program sees. */
export interface Files {
  readonly workingDirectory: string;
  /** Takes a program's paths as they are, absolute or relative. */
  readonly root: Fd;
  /** Those to hand back when the program has ended. */
  changed(): Record<string, Uint8Array>;
  /** What to tell the user of the paths that were refused since the last call. */
  takeRefusals?(): string[];
}
