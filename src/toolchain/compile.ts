import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { CudaCompileError, parseDiagnostics } from "../cuda/errors.ts";
import type { BuiltProgram, Task } from "../cuda/types.ts";
import { withLayouts } from "../ptx/layouts/from-debug-build.ts";
import { type Compiler, execute, findCompiler, includeFolder } from "./compilers.ts";

/** How `.cu` files become PTX. */
export interface CudaOptions {
  /**
   * `"nvcc"`, `"clang"`, a path to either, or `"builtin"`. By default WARPLOOM_CUDA_COMPILER, else the first of these
   * that is found.
   */
  readonly compiler?: string;
  /** The default is `sm_80`. */
  readonly arch?: string;
  /** Further arguments for the compiler, such as `-DTILE=16`. */
  readonly flags?: readonly string[];
  /**
   * Compiles each file a second time, to learn the types of its parameters and variables. Structs can then be passed as
   * plain objects, and every argument is checked against the source.
   */
  readonly layouts?: boolean;
}

export interface Dependencies {
  /** Every file that the compiler read. */
  readonly dependencies: readonly string[];
}

export interface CompiledCuda extends Dependencies {
  readonly ptx: string;
  readonly warnings: string;
}

function compilerArguments({ kind }: Compiler, { arch = "sm_80", flags = [] }: CudaOptions): string[] {
  const include = includeFolder();
  if (kind === "nvcc") {
    const lines = flags.includes("-G") ? [] : ["-lineinfo"];
    return ["-x", "cu", "-ptx", `-arch=${arch}`, ...lines, "--expt-relaxed-constexpr", `-I${include}`, ...flags];
  }
  // With --cuda-path, clang uses that toolkit's headers and libdevice; otherwise ours stand in for them.
  const standIns = ["-isystem", join(include, "no-toolkit"), "-D__CUDACC__", "-include", "warploom_cuda.h"];
  // With no toolkit to ask, clang assumes a PTX version that is too old for warp operations.
  const version = ["-Xclang", "-target-feature", "-Xclang", Number(/\d+/.exec(arch)) > 86 ? "+ptx78" : "+ptx75"];
  const headers = flags.some((flag) => flag.startsWith("--cuda-path"))
    ? []
    : ["-nocudainc", "-nocudalib", ...version, ...standIns];
  return [
    ...["-x", "cuda", "--cuda-device-only", `--cuda-gpu-arch=${arch}`, "-S", "-O2", "-std=c++17"],
    ...[
      "-gline-tables-only",
      "-fno-strict-aliasing",
      // A shuffle may be given a variable that only the source lane has set.
      ...["-Xclang", "-no-enable-noundef-analysis"],
      "-Wno-unknown-cuda-version",
      `-I${include}`,
      ...headers,
      ...flags.flatMap((flag) => (flag === "-G" ? ["-O0", "-g"] : [flag])),
    ],
  ];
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

/** For linkable code, nvcc puts `__nv_static_`, a length and the file's id before each name that is private to the file. */
function withoutStaticPrefix(ptx: string): string {
  const match = /__nv_static_(\d+)_/.exec(ptx);
  return match ? ptx.replaceAll(ptx.slice(match.index, match.index + match[0].length + Number(match[1]) + 1), "") : ptx;
}

/** What a debug build needs besides `-G`, if it is to describe every parameter and struct. */
const describingAllTypes = {
  // nvcc leaves a `__grid_constant__` parameter out, so that attribute is replaced.
  nvcc: ["-Dgrid_constant=unused"],
  // clang would describe a class only where its constructor is compiled.
  clang: ["-fstandalone-debug"],
  builtin: [],
};

/** Compiles a CUDA file's device code to PTX with line information. */
export async function compileCuda(path: string, options: CudaOptions & Task = {}): Promise<CompiledCuda> {
  const wanted = options.compiler ?? process.env.WARPLOOM_CUDA_COMPILER;
  const compiler = wanted === "builtin" ? undefined : await findCompiler(wanted);
  if (!compiler && wanted && wanted !== "builtin") {
    throw new CudaCompileError(
      `cannot compile ${path}: "${wanted}" is not nvcc or clang with the NVPTX target. ` +
        'Install either (`apt install clang`, `brew install llvm`), or choose the compiler "builtin".',
    );
  }
  async function compileWith(further: readonly string[]): Promise<CompiledCuda> {
    const all = { ...options, flags: [...(options.flags ?? []), ...further] };
    const compiled = compiler
      ? await compileNatively(compiler, path, all)
      : await (await import("./builtin/on-disk.ts")).compileFile(path, { ...all, flags: builtinFlags(all) });
    return { ...compiled, ptx: withRelativeFileNames(compiled.ptx, dirname(path)) };
  }
  const compiled = await compileWith([]);
  if (!options.layouts) return compiled;
  const debug = options.flags?.includes("-G") ? [] : ["-G"];
  const described = await compileWith([...debug, "-w", ...describingAllTypes[compiler?.kind ?? "builtin"]]);
  return withLayouts(compiled, described.ptx, basename(path));
}

const builtinFlags = ({ arch, flags = [] }: CudaOptions) => [...(arch ? [`-arch=${arch}`] : []), ...flags];

/** Builds a whole program, which only the built-in compiler can do. */
export async function buildProgram(
  paths: readonly string[],
  options: Omit<CudaOptions, "compiler" | "layouts"> & Task = {},
): Promise<BuiltProgram & Dependencies> {
  return (await import("./builtin/on-disk.ts")).buildFiles(paths, { ...options, flags: builtinFlags(options) });
}

async function compileNatively(compiler: Compiler, path: string, options: CudaOptions): Promise<CompiledCuda> {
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
    return { ptx: withoutStaticPrefix(await readFile(output, "utf8")), warnings: text, dependencies };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
