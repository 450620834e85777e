import type { CudaDiagnostic } from "./errors.ts";

export interface CompilerProgress {
  /** What is going on, in words for the user, such as "Downloading the compiler". */
  readonly step: string;
  /** `done / total` is the part of this step that is finished. */
  readonly done: number;
  readonly total: number;
}

/** How to follow and stop work that takes a while. */
export interface Task {
  readonly onProgress?: (progress: CompilerProgress) => void;
  /** Stops the work at once. The call rejects with the signal's reason, and the compiler stays usable. */
  readonly signal?: AbortSignal;
}

export interface CudaCompilerOptions extends Task {
  /**
   * In a page, the folder that the compiler's files are served from. The default is `warploom-compiler/` beside the
   * page. Node ignores it.
   */
  readonly assets?: string | URL;
}

/** Text or bytes by relative path, such as `src/main.cu`. */
export type SourceFiles = Readonly<Record<string, string | Uint8Array>>;

export interface BuildOptions extends Task {
  /** Arguments as nvcc takes them, such as `-Iinclude`, `-DTILE=16`, `-std=c++20` or `--use_fast_math`. */
  readonly flags?: readonly string[];
  /** Leaves device code unoptimised and describes its variables for a debugger, like `nvcc -G`. */
  readonly debug?: boolean;
}

export interface BuildProgramOptions extends BuildOptions {
  /** The files to compile. By default, every `.cu`, `.cpp`, `.cc`, `.cxx` and `.c` file. */
  readonly sources?: readonly string[];
}

export interface CompileCudaOptions extends BuildOptions {
  /** The source's name in messages and line information. The default is `kernel.cu`. */
  readonly file?: string;
  /** The files that the source may include. */
  readonly headers?: SourceFiles;
  /** Compiles a second time, to give the PTX the layouts that let a struct be passed as a plain object. */
  readonly layouts?: boolean;
}

export interface CompilerMessages {
  /** The warnings as the compiler prints them, or an empty string. */
  readonly warnings: string;
  /** The same warnings, as data. */
  readonly diagnostics: readonly CudaDiagnostic[];
}

export interface CompiledPtx extends CompilerMessages {
  readonly ptx: string;
}

export interface BuiltProgram extends CompilerMessages {
  /** The contents of a `.wasm` file, for `runProgram`. */
  readonly program: Uint8Array;
  /** The device code of each `.cu` file. The program holds it too. */
  readonly modules: readonly { readonly file: string; readonly ptx: string }[];
}

/** The built-in compiler. Its calls reject with a `CudaCompileError` when the source is wrong. */
export interface CudaCompiler extends Disposable {
  /** Compiles the device code of one CUDA file to PTX. */
  compile(source: string, options?: CompileCudaOptions): Promise<CompiledPtx>;
  /** Compiles and links a program that has a `main`. */
  build(files: SourceFiles, options?: BuildProgramOptions): Promise<BuiltProgram>;
  /** Frees the compiler's threads and memory. Calls that are under way reject. */
  dispose(): void;
}
