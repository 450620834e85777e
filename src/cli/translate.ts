import { compilePtx, inspectPtx } from "../compiler/index.ts";
import { formatDiagnostic } from "../ptx/diagnostics.ts";
import type { Dim3 } from "../ptx/types.ts";
import { UsageError } from "../runtime/errors.ts";
import { readModule } from "./files.ts";

export interface TranslateFlags {
  readonly kernel?: string;
  readonly block?: Dim3;
  readonly shared?: number;
  readonly baseline?: boolean;
  readonly exact?: boolean;
  readonly generalForms?: boolean;
}

type Options = NonNullable<Parameters<typeof compilePtx>[1]>;
type KernelSummary = ReturnType<typeof inspectPtx>["kernels"][number];

function optionsFor(file: string, { kernel, block, shared, baseline, exact, generalForms }: TranslateFlags): Options {
  return { file, kernel, block, dynamicSharedBytes: shared, baseline, exact, generalForms };
}

export async function compile(path: string, flags: TranslateFlags): Promise<void> {
  const { ptx, file } = await readModule(path);
  const translations = compilePtx(ptx, optionsFor(file, flags));
  if (translations.length === 0) throw new UsageError(`${path} has no kernel (.entry, or __global__ in CUDA)`);
  if (translations.length === 1) {
    process.stdout.write(translations[0].wgsl);
    return;
  }
  console.error(`note: each of the ${translations.length} kernels is a WGSL module of its own; --kernel picks one`);
  for (const { kernel, wgsl } of translations) process.stdout.write(`// ==== ${kernel} ====\n${wgsl}\n`);
}

function describeKernel(kernel: KernelSummary, file: string): string[] {
  const parameters = kernel.parameters.map(({ name, type, size, isArray, isPointer }) => {
    const kind = isArray ? `struct of ${size} bytes` : isPointer ? `${type} pointer` : type;
    return `  parameter ${name}: ${kind}`;
  });
  return [
    `kernel ${kernel.name}`,
    ...parameters,
    `  memory: ${kernel.sharedBytes} bytes shared, ${kernel.localBytes} bytes local`,
    ...kernel.generalForms.map(({ form, span, reason }) => `  general form ${form}: ${file}:${span.line}: ${reason}`),
    ...kernel.unsupported.map((problem) => `  unsupported: ${formatDiagnostic(problem).replaceAll("\n", "\n  ")}`),
  ];
}

export async function inspect(path: string, flags: TranslateFlags & { readonly json?: boolean }): Promise<void> {
  const { ptx, file } = await readModule(path);
  const summary = inspectPtx(ptx, optionsFor(file, flags));
  const lines = [
    `${path}: PTX ${summary.version} for ${summary.target}`,
    ...summary.variables.map(({ name, space, size }) => `variable ${name}: ${size} bytes ${space}`),
    ...summary.kernels.flatMap((kernel) => ["", ...describeKernel(kernel, file)]),
  ];
  console.log(flags.json ? JSON.stringify(summary, undefined, 2) : lines.join("\n"));
}
