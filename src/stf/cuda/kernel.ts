import { type Context, type KernelParameter, type PtxSource, UsageError } from "../../index.ts";
import type { PtxFunction } from "../../ptx/ast.ts";
import { parsePtx } from "../../ptx/parse.ts";
import type { KernelNeeds } from "../mapping.ts";
import { EntryText } from "./entry-text.ts";

/** A CUDA kernel that was written against `<warploom/stf.cuh>`, as the body of a `launch` or a `parallelFor`. */
export class CudaKernel implements KernelNeeds {
  readonly name: string;
  readonly maxBlockThreads: number;
  readonly requiredBlock: readonly number[] | undefined;
  readonly staticSharedBytes: number;
  /** @internal */
  readonly parameters: readonly KernelParameter[];
  /** @internal */
  readonly text: EntryText;

  /** @internal */
  constructor(name: string, kernel: KernelNeeds & Pick<CudaKernel, "parameters">, text: EntryText) {
    this.name = name;
    this.maxBlockThreads = kernel.maxBlockThreads;
    this.requiredBlock = kernel.requiredBlock;
    this.staticSharedBytes = kernel.staticSharedBytes;
    this.parameters = kernel.parameters;
    this.text = text;
  }
}

export async function loadKernel(context: Context, source: string | PtxSource, name: string): Promise<CudaKernel> {
  const { ptx: given, file = "module.ptx" } = typeof source === "string" ? { ptx: source } : { ...source };
  const ptx = given instanceof ArrayBuffer ? new Uint8Array(given) : given;
  if (typeof ptx !== "string" && !(ptx instanceof Uint8Array))
    throw new UsageError("loadKernel takes the text of one PTX file, or { ptx, file } with its text or bytes");
  const module = await context.loadModule({ ptx, file });
  try {
    const kernel = module.kernel(name);
    const parsed = parsePtx(ptx, file);
    return new CudaKernel(name, kernel, new EntryText(parsed, parsed.functions.get(kernel.name) as PtxFunction));
  } finally {
    module.dispose();
  }
}
