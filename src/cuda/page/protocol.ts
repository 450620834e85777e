import type { CudaDiagnostic } from "../errors.ts";
import type { Job } from "../jobs.ts";
import type { CompilerProgress } from "../types.ts";

export interface JobRequest {
  /** Without a job, the worker only loads the compiler, and replies with LLVM's module. */
  readonly job?: Job;
  /** The URL of the compiler's folder. */
  readonly assets: string;
  /** What an earlier worker compiled, with all that the engine has optimised since. */
  readonly llvm?: WebAssembly.Module;
}

export type JobReply =
  | { readonly progress: CompilerProgress }
  | { readonly result: unknown }
  /** With diagnostics if the fault is not Warploom's own. */
  | { readonly error: string; readonly diagnostics?: readonly CudaDiagnostic[] };
