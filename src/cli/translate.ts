import { compilePtx, type GeneralForm, inspectPtx, type KernelReport, type PtxOptions } from "../compiler/index.ts";
import { cppSignature, demangle } from "../ptx/demangle.ts";
import { formatDiagnostic } from "../ptx/diagnostics.ts";
import { UsageError } from "../runtime/errors.ts";
import { type CompilerFlags, type NamedPtx, readModule, writeOutput } from "./files.ts";

type TranslateFlags = Omit<PtxOptions, "file" | "onPass"> & CompilerFlags;

interface CompileFlags extends TranslateFlags {
  readonly emit?: "wgsl" | "ptx";
  readonly output?: string;
}

function asWgsl(path: string, { ptx, file }: NamedPtx, flags: TranslateFlags): string {
  const translations = compilePtx(ptx, { ...flags, file });
  if (translations.length === 0) throw new UsageError(`${path} has no kernel (.entry, or __global__ in CUDA)`);
  if (translations.length === 1) return translations[0].wgsl;
  console.error(`note: each of the ${translations.length} kernels is a WGSL module of its own; --kernel picks one`);
  return translations.map(({ kernel, wgsl }) => `// ==== ${kernel} ====\n${wgsl}\n`).join("");
}

export async function compile(path: string, flags: CompileFlags): Promise<void> {
  const module = await readModule(path, flags);
  const { emit = flags.output?.endsWith(".ptx") ? "ptx" : "wgsl", output } = flags;
  const text = emit === "ptx" ? module.ptx : asWgsl(path, module, flags);
  if (output === undefined) process.stdout.write(text);
  else await writeOutput(output, text);
}

/** One line for each form and reason, with all the places that share them. */
function describeGeneralForms(forms: readonly GeneralForm[]): string[] {
  const places = new Map<string, Set<string>>();
  for (const { form, reason, span, source } of forms) {
    const cause = `${form}: ${reason}`;
    let caller = source;
    while (caller?.inlinedAt) caller = caller.inlinedAt;
    const place = caller ? `${caller.file}:${caller.line}` : `PTX line ${span.line}`;
    places.set(cause, (places.get(cause) ?? new Set<string>()).add(place));
  }
  return Array.from(places, ([cause, lines]) => `  general form ${cause} (at ${[...lines].join(", ")})`);
}

const withCppName = (name: string): string => (demangle(name) ? `${name}, in C++ ${cppSignature(name)}` : name);

function describeKernel(kernel: KernelReport): string[] {
  const parameters = kernel.parameters.map(({ type, size, isArray, isPointer }) =>
    isArray ? `struct of ${size} bytes` : isPointer ? "pointer" : type,
  );
  return [
    `kernel ${withCppName(kernel.name)}`,
    `  parameters: ${parameters.join(", ") || "none"}`,
    `  memory: ${kernel.staticSharedBytes} bytes shared, ${kernel.localBytes} bytes local`,
    ...describeGeneralForms(kernel.generalForms),
    ...kernel.unsupported.map((problem) => `  unsupported: ${formatDiagnostic(problem).replaceAll("\n", "\n  ")}`),
  ];
}

export async function inspect(path: string, flags: TranslateFlags & { readonly json?: boolean }): Promise<void> {
  const { ptx, file } = await readModule(path, flags);
  const summary = inspectPtx(ptx, { ...flags, file });
  // CUB and libcu++ leave dozens of empty tag objects in every module.
  const variables = summary.variables.filter(({ name, size }) => size > 1 || !name.includes("_INTERNAL_"));
  const lines = [
    `${path}: PTX ${summary.version} for ${summary.target}`,
    ...variables.map(({ name, space, size }) => `variable ${withCppName(name)}: ${size} bytes ${space}`),
    ...summary.kernels.flatMap((kernel) => ["", ...describeKernel(kernel)]),
  ];
  console.log(flags.json ? JSON.stringify(summary, undefined, 2) : lines.join("\n"));
}
