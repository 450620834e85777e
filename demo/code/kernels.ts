import type { inspectPtx } from "warploom/compiler";

export type KernelSummary = ReturnType<typeof inspectPtx>["kernels"][number];

/** Its C++ name without the parameters, or else its entry name. */
export const titleOf = ({ signature }: KernelSummary): string => signature.replace(/\([^()]*\)$/, "");

export const isCalled = (kernel: KernelSummary, name: string): boolean =>
  name === kernel.name || name === titleOf(kernel);

/** PTX does not keep its parameters' names. This finds them in the CUDA, if its declaration is a plain one. */
export function parameterNames(kernel: KernelSummary, cuda: string): string[] {
  const name = titleOf(kernel).replace(/<.*/, "").replace(/.*::/, "");
  for (const [, declared, list] of cuda.matchAll(/\b(\w+)\s*\(([^()]*)\)\s*\{/g)) {
    const names = list.split(",").map((parameter) => /[\s*&](\w+)[\s[\]]*$/.exec(parameter)?.[1] ?? "");
    if (declared === name && names.length === kernel.parameters.length && names.every(Boolean)) return names;
  }
  return [];
}
