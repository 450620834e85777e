import type { PtxFunction, PtxModule, Variable } from "./ast.ts";
import { reachFrom } from "./reach.ts";
import { alignUp } from "./types.ts";

export interface SharedLayout {
  readonly offsets: ReadonlyMap<Variable, number>;
  /** Where the last sized variable ends. */
  readonly staticBytes: number;
  /** Where dynamic shared memory begins, and every unsized array with it. */
  readonly dynamicOffset: number;
}

/** The `.shared` variables that a kernel reaches, in the order of the text. */
export const sharedVariablesOf = (module: PtxModule, kernel: PtxFunction): Variable[] =>
  [...reachFrom(module, kernel).variables]
    .filter(({ space }) => space === "shared")
    .sort((a, b) => a.span.start - b.span.start);

/** Places them in a block's shared memory, with `gap` unused bytes after each. */
export function layOutShared(variables: readonly Variable[], gap = 0): SharedLayout {
  const offsets = new Map<Variable, number>();
  let staticBytes = 0;
  for (const variable of variables.filter(({ size }) => size > 0)) {
    const offset = alignUp(staticBytes, variable.alignment);
    offsets.set(variable, offset);
    staticBytes = offset + variable.size + gap;
  }
  const dynamic = variables.filter(({ size }) => size === 0);
  const dynamicOffset = dynamic.reduce((end, { alignment }) => alignUp(end, Math.max(16, alignment)), staticBytes);
  for (const variable of dynamic) offsets.set(variable, dynamicOffset);
  return { offsets, staticBytes, dynamicOffset };
}

export const staticSharedBytesOf = (module: PtxModule, kernel: PtxFunction): number =>
  layOutShared(sharedVariablesOf(module, kernel)).staticBytes;
