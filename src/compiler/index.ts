/** `warploom/compiler`: translates and examines PTX with no GPU and no DOM. */
import { linkMathLibrary } from "../mathlib/index.ts";
import mathLibrary from "../mathlib/library.ptx?raw";
import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { cppSignature, demangle } from "../ptx/demangle.ts";
import { CompileError, type Diagnostic, WarploomError } from "../ptx/diagnostics.ts";
import { findKernel, kernelsIn } from "../ptx/kernels.ts";
import { layOutParameters } from "../ptx/layout.ts";
import { parsePtx } from "../ptx/parse.ts";
import { reachFrom } from "../ptx/reach.ts";
import { staticSharedBytesOf } from "../ptx/shared-layout.ts";
import {
  bytesOf,
  type Dim3,
  MAX_BLOCK_THREADS,
  MAX_SHARED_BYTES,
  type ScalarType,
  type StateSpace,
} from "../ptx/types.ts";
import { compileKernel } from "./compile.ts";
import { guessVariant } from "./guess-variant.ts";
import type { GeneralForm, Shader } from "./plan.ts";
import { baselineTarget, desktopTarget } from "./target.ts";

export { CompileError, type Diagnostic, WarploomError } from "../ptx/diagnostics.ts";
export type { GeneralForm } from "./plan.ts";

export interface PtxOptions {
  /** The name that diagnostics give the text. */
  readonly file?: string;
  /** One kernel, by its PTX or C++ name. All of them by default. */
  readonly kernel?: string;
  /** By default the kernel's `.reqntid`, or else a line of 256 threads. */
  readonly block?: Dim3;
  /** Dynamic shared bytes. */
  readonly shared?: number;
  /** Assumes WebGPU's default limits and no optional feature, rather than a desktop GPU. */
  readonly baseline?: boolean;
  /** Computes `f32` in integer arithmetic, bit for bit. */
  readonly exact?: boolean;
  /** `fast` computes doubles with pairs of floats, which are good to 13 digits. */
  readonly doubles?: "exact" | "fast";
  /** Uses the general form of every feature, even where a fast one is safe. */
  readonly generalForms?: boolean;
  /** Receives the printed IR after every pass. The names and the text may change from release to release. */
  readonly onPass?: (name: string, ir: string) => void;
}

export interface CompiledKernel {
  readonly kernel: string;
  readonly wgsl: string;
  /** The PTX line of each WGSL line, or 0. */
  readonly ptxLines: readonly number[];
  readonly generalForms: readonly GeneralForm[];
}

export interface ParameterReport {
  readonly name: string;
  readonly type: ScalarType;
  readonly size: number;
  readonly offset: number;
  /** A by-value struct or array. */
  readonly isArray: boolean;
  /** Declared as a pointer, or used as an address. */
  readonly isPointer: boolean;
  /** Such as `float const*`, where the kernel's name is mangled. */
  readonly cppType?: string;
}

export interface KernelReport {
  readonly name: string;
  /** The name demangled, or as it is. */
  readonly signature: string;
  readonly requiredBlock?: Dim3;
  readonly parameters: readonly ParameterReport[];
  readonly staticSharedBytes: number;
  /** Each thread's declared local memory. */
  readonly localBytes: number;
  /** Why the kernel cannot run on WebGPU; empty if it can. */
  readonly unsupported: readonly Diagnostic[];
  readonly generalForms: readonly GeneralForm[];
}

export interface ModuleReport {
  readonly version: string;
  readonly target: string;
  readonly variables: readonly { readonly name: string; readonly space: StateSpace; readonly size: number }[];
  readonly kernels: readonly KernelReport[];
}

/** The WGSL that a launch would run, had each pointer argument an array of its own. */
export function compilePtx(source: string | Uint8Array, options: PtxOptions = {}): CompiledKernel[] {
  const module = linkMathLibrary(parsePtx(source, options.file), mathLibrary);
  const diagnostics: Diagnostic[] = [];
  const compiled = kernelsOf(module, options).flatMap((entry) => {
    const { shader, unsupported } = attempt(module, entry, options);
    diagnostics.push(
      ...unsupported.filter(({ span }) => !diagnostics.some((known) => known.span.start === span.start)),
    );
    return shader
      ? [{ kernel: entry.name, wgsl: shader.wgsl, ptxLines: shader.ptxLines, generalForms: shader.generalForms }]
      : [];
  });
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  return compiled;
}

/** What a module holds, and what each kernel needs. Throws only if the text is not valid PTX. */
export function inspectPtx(source: string | Uint8Array, options: PtxOptions = {}): ModuleReport {
  const module = linkMathLibrary(parsePtx(source, options.file), mathLibrary);
  return {
    version: module.version,
    target: module.target,
    variables: module.variables.map(({ name, space, size }) => ({ name, space, size })),
    kernels: kernelsOf(module, options).map((entry) => inspectKernel(module, entry, options)),
  };
}

function kernelsOf(module: PtxModule, { kernel }: PtxOptions): PtxFunction[] {
  const all = kernelsIn(module);
  const chosen = kernel === undefined ? undefined : findKernel(module, kernel);
  if (kernel !== undefined && !chosen) {
    throw new WarploomError(
      `${module.file} has no kernel named ${kernel}; it has ${all.map(({ name }) => name).join(", ") || "none"}`,
    );
  }
  return chosen ? [chosen] : all;
}

interface Attempt {
  readonly shader?: Shader;
  readonly pointerOffsets: readonly number[];
  readonly unsupported: readonly Diagnostic[];
}

function checkShape(block: Dim3 | undefined, shared: number): void {
  const isCount = (size: number, limit: number): boolean => Number.isInteger(size) && size >= 0 && size <= limit;
  const threads = block?.reduce((product, size) => (isCount(size, MAX_BLOCK_THREADS) ? product * size : 0), 1);
  if (block && (block.length !== 3 || !threads || threads > MAX_BLOCK_THREADS)) {
    throw new WarploomError(
      `a block of ${block.join(" x ")} threads is not possible; give three whole numbers whose product is 1 to ${MAX_BLOCK_THREADS}`,
    );
  }
  if (!isCount(shared, MAX_SHARED_BYTES))
    throw new WarploomError(`${shared} bytes of shared memory are not possible; give 0 to ${MAX_SHARED_BYTES}`);
}

function attempt(module: PtxModule, entry: PtxFunction, options: PtxOptions): Attempt {
  const { block, shared = 0, baseline, exact, doubles, generalForms, onPass } = options;
  checkShape(block, shared);
  if (doubles !== undefined && doubles !== "exact" && doubles !== "fast")
    throw new WarploomError(`doubles must be "exact" or "fast", not ${JSON.stringify(doubles)}`);
  try {
    const variant = guessVariant(module, entry, block, shared);
    const shader = compileKernel(module, entry, baseline ? baselineTarget : desktopTarget, variant, {
      exact,
      doubles,
      generalForms,
      onPass,
    });
    return { shader, pointerOffsets: variant.pointers.map(({ offset }) => offset), unsupported: [] };
  } catch (error) {
    if (error instanceof CompileError) return { pointerOffsets: [], unsupported: error.diagnostics };
    throw error;
  }
}

function inspectKernel(module: PtxModule, entry: PtxFunction, options: PtxOptions): KernelReport {
  const { shader, pointerOffsets, unsupported } = attempt(module, entry, options);
  const { offsets } = layOutParameters(entry);
  const reach = reachFrom(module, entry);
  const variables = new Set([...[...reach.functions].flatMap((fn) => fn.body?.variables ?? []), ...reach.variables]);
  const parameters = entry.parameters.map((parameter, index) => {
    const { name, type } = parameter;
    const { size, isArray, isPointer } =
      parameter.kind === "variable" ? parameter : { size: bytesOf(type), isArray: false, isPointer: false };
    return {
      name,
      type,
      size,
      offset: offsets[index],
      isArray,
      isPointer: isPointer || (!isArray && pointerOffsets.includes(offsets[index])),
      cppType: demangle(entry.name)?.parameters?.[index],
    };
  });
  return {
    name: entry.name,
    signature: cppSignature(entry.name),
    requiredBlock: entry.requiredBlock,
    parameters,
    staticSharedBytes: staticSharedBytesOf(module, entry),
    localBytes: [...variables].reduce((sum, { space, size }) => sum + (space === "local" ? size : 0), 0),
    unsupported,
    generalForms: shader?.generalForms ?? [],
  };
}
