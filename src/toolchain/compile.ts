import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import {
  type Compiler,
  CudaCompileError,
  type CudaDiagnostic,
  execute,
  findCompiler,
  includeFolder,
} from "./compilers.ts";

/** How `.cu` files become PTX. */
export interface CudaOptions {
  /** `"nvcc"`, `"clang"` or a path to either. By default WARPLOOM_CUDA_COMPILER, else whichever is found first. */
  readonly compiler?: string;
  /** The default is `sm_80`. */
  readonly arch?: string;
  /** Further arguments for the compiler, such as `-DTILE=16`. */
  readonly flags?: readonly string[];
}

export interface CompiledCuda {
  readonly ptx: string;
  readonly warnings: string;
  /** Every file that the compiler read. */
  readonly dependencies: readonly string[];
}

function compilerArguments({ kind }: Compiler, { arch = "sm_80", flags = [] }: CudaOptions): string[] {
  const include = includeFolder();
  if (kind === "nvcc") {
    return ["-x", "cu", "-ptx", `-arch=${arch}`, "-lineinfo", "--expt-relaxed-constexpr", `-I${include}`, ...flags];
  }
  // With --cuda-path, clang uses that toolkit's headers and libdevice; otherwise ours stand in for them.
  const standIns = ["-isystem", join(include, "no-toolkit"), "-include", "warploom_cuda.h"];
  // With no toolkit to ask, clang assumes a PTX version that is too old for warp operations.
  const version = ["-Xclang", "-target-feature", "-Xclang", Number(/\d+/.exec(arch)) > 86 ? "+ptx78" : "+ptx75"];
  const headers = flags.some((flag) => flag.startsWith("--cuda-path"))
    ? []
    : ["-nocudainc", "-nocudalib", ...version, ...standIns];
  return [
    ...["-x", "cuda", "--cuda-device-only", `--cuda-gpu-arch=${arch}`, "-S", "-O2", "-std=c++17"],
    ...["-gline-tables-only", "-Wno-unknown-cuda-version", `-I${include}`, ...headers, ...flags],
  ];
}

/** Reads clang's `file:3:7: error: …` and nvcc's `file(3): error: …`. */
export function parseDiagnostics(output: string): CudaDiagnostic[] {
  const pattern = /^(.+?)(?::(\d+):(\d+)|\((\d+)\)): (?:fatal |catastrophic )?(error|warning)[^:\n]*: (.*)$/gm;
  return Array.from(output.matchAll(pattern), ([, file, line, column, nvccLine, severity, message]) => ({
    file,
    line: Number(line ?? nvccLine),
    column: Number(column ?? 1),
    severity: severity === "error" ? "error" : "warning",
    message,
  }));
}

/** The prerequisites of a Makefile rule. */
function parseDependencies(rule: string): string[] {
  const names = rule.slice(rule.search(/:\s/) + 1).match(/(?:\\ |\S)+/g) ?? [];
  return names.filter((name) => name !== "\\").map((name) => resolve(name.replace(/\\([ #])/g, "$1")));
}

/** Keeps this machine's folders out of the PTX: a source is named relative to the compiled file, or by its last part. */
function withRelativeFileNames(ptx: string, folder: string): string {
  return ptx.replace(/^(\s*\.file\s+\d+\s+)"([^"]*)"(?: "([^"]*)")?/gm, (_, directive, first, second = "") => {
    const name = relative(folder, resolve(first, second));
    return `${directive}"${name.startsWith("..") ? basename(name) : name.replaceAll(sep, "/")}"`;
  });
}

/** Compiles a CUDA file's device code to PTX with line information. */
export async function compileCuda(path: string, options: CudaOptions = {}): Promise<CompiledCuda> {
  const compiler = await findCompiler(options.compiler);
  if (!compiler) {
    const wanted = options.compiler ?? process.env.WARPLOOM_CUDA_COMPILER;
    throw new CudaCompileError(
      `cannot compile ${path}: ${wanted ? `"${wanted}" is not` : "there is no"} nvcc or clang with the NVPTX target. ` +
        "Install either (`apt install clang`, `brew install llvm`), or use a .ptx file that was compiled elsewhere.",
    );
  }
  const folder = await mkdtemp(join(tmpdir(), "warploom-"));
  try {
    const [output, rule] = [join(folder, "module.ptx"), join(folder, "module.d")];
    // nvcc runs its own steps through a shell, which would expand these characters.
    if (compiler.kind === "nvcc" && /[`$"]/.test(resolve(path))) {
      throw new CudaCompileError(`cannot compile ${path}: nvcc is not safe with $, \` or " in a path; rename it`);
    }
    // An absolute path cannot be taken for an option.
    const args = [...compilerArguments(compiler, options), "-MMD", "-MF", rule, "-o", output, resolve(path)];
    const { ok, text } = await execute(compiler.command, args);
    if (!ok) throw new CudaCompileError(`${compiler.kind} rejected ${path}:\n${text.trim()}`, parseDiagnostics(text));
    const dependencies = parseDependencies(await readFile(rule, "utf8"));
    const ptx = withRelativeFileNames(await readFile(output, "utf8"), dirname(path));
    return { ptx, warnings: text, dependencies };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
