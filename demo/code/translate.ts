import { CompileError, type Diagnostic } from "warploom";
import { compilePtx, inspectPtx } from "warploom/compiler";
import type { LaunchSpec } from "warploom/launch";
import { messageOf } from "../ui/format.ts";
import { isCalled, type KernelSummary } from "./kernels.ts";

export interface TranslationRequest {
  readonly ptx: string;
  readonly launches: readonly Pick<LaunchSpec, "kernel" | "block" | "shared">[];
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

export function translate({ ptx, launches, otherBlock, baseline }: TranslationRequest): Translated {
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
    const { block = otherBlock, shared } = launches.find((launch) => isCalled(kernel, launch.kernel)) ?? {};
    if (!block) continue;
    const [x, y = 1, z = 1] = block;
    attempt(() => {
      const [{ wgsl, ptxLines }] = compilePtx(ptx, {
        file: "kernel.ptx",
        kernel: kernel.name,
        block: [x, y, z],
        shared,
        baseline,
      });
      const lines = [...wgsl.trimEnd().split("\n"), ""];
      result.wgsl += `${lines.join("\n")}\n`;
      result.ptxLines = result.ptxLines.concat(lines.map((_, index) => ptxLines[index] ?? 0));
    });
  }
  return { ...result, diagnostics, failure };
}
