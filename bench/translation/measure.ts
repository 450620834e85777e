import { compileKernel } from "../../src/compiler/compile.ts";
import { guessVariant } from "../../src/compiler/guess-variant.ts";
import type { Shader } from "../../src/compiler/plan.ts";
import type { Target } from "../../src/compiler/target.ts";
import type { PtxFunction, PtxModule } from "../../src/ptx/ast.ts";
import { parsePtx } from "../../src/ptx/parse.ts";

const firstKernel = (module: PtxModule): PtxFunction =>
  [...module.functions.values()].find(({ isKernel }) => isKernel) as PtxFunction;

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Gives a function that takes the module's first kernel from text to WGSL, as its first launch does. */
export function translatorOf(ptx: string, target: Target): () => Shader {
  const parsed = parsePtx(ptx);
  const variant = guessVariant(parsed, firstKernel(parsed), undefined, 1024);
  return () => {
    const module = parsePtx(ptx);
    return compileKernel(module, firstKernel(module), target, variant, {});
  };
}

export function medianMs(work: () => unknown, runs: number): number {
  return median(
    Array.from({ length: runs }, () => {
      const start = performance.now();
      work();
      return performance.now() - start;
    }),
  );
}
