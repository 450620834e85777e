import type { CudaDiagnostic } from "../errors.ts";
import type { BuildOptions, CompilerProgress, SourceFiles } from "../types.ts";

type Options = Pick<BuildOptions, "flags" | "debug">;

export type Job =
  | { readonly kind: "load" }
  | { readonly kind: "compile"; readonly files: SourceFiles; readonly file: string; readonly options: Options }
  | {
      readonly kind: "build";
      readonly files: SourceFiles;
      readonly sources: readonly string[];
      readonly options: Options;
    };

export interface JobRequest {
  readonly job: Job;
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
