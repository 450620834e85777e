/** The calls of a `CudaCompiler` as data, which a page can send to its worker. */
import { checkOptions, describe } from "../runtime/checks.ts";
import { UsageError } from "../runtime/errors.ts";
import type { BuiltProgram, CompileCudaOptions, CompiledPtx, CudaCompiler, SourceFiles, Task } from "./types.ts";
import { isSource } from "./user-files.ts";

export interface Job extends Pick<CompileCudaOptions, "flags" | "debug" | "layouts"> {
  readonly makes: "ptx" | "program";
  readonly files: SourceFiles;
  readonly sources: readonly string[];
}

function checkStrings(name: string, value: unknown): void {
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) return;
  throw new UsageError(`${name} must be an array of strings, not ${describe(value)}`);
}

function checkFiles(files: SourceFiles): SourceFiles {
  if (typeof files !== "object" || files === null || Symbol.iterator in files) {
    throw new UsageError(`expected files by name, such as { "main.cu": text }, not ${describe(files)}`);
  }
  for (const [name, contents] of Object.entries(files)) {
    if (typeof contents === "string" || contents instanceof Uint8Array) continue;
    throw new UsageError(`the contents of ${name} must be a string or a Uint8Array, not ${describe(contents)}`);
  }
  return files;
}

/** A compiler that checks its arguments, and hands each call to `run`. */
export function compilerOf(run: (job: Job, task: Task) => Promise<unknown>, dispose: () => void): CudaCompiler {
  function start(makes: Job["makes"], files: SourceFiles, sources: readonly string[], options: CompileCudaOptions) {
    const { flags = [], debug, layouts, onProgress, signal } = options;
    checkStrings("flags", flags);
    checkStrings("sources", sources);
    return run({ makes, files: checkFiles(files), sources, flags, debug, layouts }, { onProgress, signal });
  }
  return {
    async compile(source, options = {}) {
      const { file = "kernel.cu", headers = {} } = checkOptions(options, "{ flags: [] }");
      return (await start("ptx", { ...checkFiles(headers), [file]: source }, [file], options)) as CompiledPtx;
    },
    async build(files, options = {}) {
      const { sources = Object.keys(checkFiles(files)).filter(isSource) } = checkOptions(options, "{ flags: [] }");
      return (await start("program", files, sources, options)) as BuiltProgram;
    },
    dispose,
    [Symbol.dispose]: dispose,
  };
}
