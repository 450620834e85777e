import { CompileError, type Diagnostic } from "warploom";
import { compilePtx, inspectPtx } from "warploom/compiler";
import { messageOf } from "../ui/format.ts";
import { isCalled, type KernelSummary, titleOf } from "./kernels.ts";

export interface TranslationRequest {
  readonly ptx: string;
  /** Kernels, by either name, with the blocks that they are launched in. */
  readonly blocks: readonly (readonly [kernel: string, block: readonly number[]])[];
  /** Also translates every other kernel, for this block. */
  readonly otherBlock?: readonly number[];
  readonly baseline?: boolean;
}

export interface Translated {
  readonly kernels: readonly KernelSummary[];
  /** The kernels' shaders, one after another. */
  readonly wgsl: string;
  readonly ptxLines: readonly number[];
  readonly diagnostics: readonly Diagnostic[];
  /** What went wrong, where that has no place in the PTX. */
  readonly failure?: string;
}

export function translate({ ptx, blocks, otherBlock, baseline }: TranslationRequest): Translated {
  const result = { kernels: [] as readonly KernelSummary[], wgsl: "", ptxLines: [] as number[] };
  const diagnostics: Diagnostic[] = [];
  let failure: string | undefined;
  const attempt = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (error instanceof CompileError) diagnostics.push(...error.diagnostics);
      else failure ??= messageOf(error);
    }
  };
  attempt(() => {
    result.kernels = inspectPtx(ptx, { file: "kernel.ptx" }).kernels;
  });
  for (const kernel of result.kernels) {
    const block = blocks.find(([name]) => isCalled(kernel, name))?.[1] ?? otherBlock;
    if (!block) continue;
    const [x, y = 1, z = 1] = block;
    attempt(() => {
      const [{ wgsl, ptxLines }] = compilePtx(ptx, {
        file: "kernel.ptx",
        kernel: kernel.name,
        block: [x, y, z],
        baseline,
      });
      const lines = [`// ${titleOf(kernel)}, in blocks of ${block.join(" × ")}`, ...wgsl.trimEnd().split("\n"), ""];
      result.wgsl += `${lines.join("\n")}\n`;
      result.ptxLines = result.ptxLines.concat(lines.map((_, index) => ptxLines[index - 1] ?? 0));
    });
  }
  return { ...result, diagnostics, failure };
}
