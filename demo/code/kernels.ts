import type { inspectPtx } from "warploom/compiler";

export type KernelSummary = ReturnType<typeof inspectPtx>["kernels"][number];

/** Its C++ name without the parameters, or else its entry name. */
export const titleOf = ({ signature }: KernelSummary): string => signature.replace(/\([^()]*\)$/, "");

export const isCalled = (kernel: KernelSummary, name: string): boolean =>
  name === kernel.name || name === titleOf(kernel);
