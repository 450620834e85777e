/** The built-in CUDA compiler, as a page gets it. Node gets the same exports from `toolchain/builtin`. */
export { CudaCompileError, type CudaDiagnostic } from "./errors.ts";
export { createCudaCompiler } from "./page/client.ts";
export type {
  BuildOptions,
  BuildProgramOptions,
  BuiltProgram,
  CompileCudaOptions,
  CompiledPtx,
  CompilerMessages,
  CompilerProgress,
  CudaCompiler,
  CudaCompilerOptions,
  SourceFiles,
  Task,
} from "./types.ts";
