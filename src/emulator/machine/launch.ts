import type { PtxFunction, PtxModule, Variable } from "../../ptx/ast.ts";
import type { Dim3 } from "../../ptx/types.ts";

export interface Placement {
  /** The high word of the variables' generic addresses. */
  readonly id: number;
  readonly offsets: ReadonlyMap<Variable, number>;
}

/** A kernel and where its variables lie. Plain data, so that it can be sent to a worker. */
export interface Linked {
  readonly module: PtxModule;
  readonly entry: PtxFunction;
  readonly globals: Placement;
  readonly constants: Placement;
  readonly parameterOffsets: ReadonlyMap<Variable, number>;
  readonly sharedVariables: readonly Variable[];
  /** The `.local` variables of module scope. They lie in the kernel's frame, which starts each thread's stack. */
  readonly moduleLocals: readonly Variable[];
  /** Of the module's kernels, and of the functions that this one can reach. */
  readonly functionAddresses: ReadonlyMap<PtxFunction, number>;
}

/** What differs between two launches of a kernel. Plain data, so that it can be sent to a worker. */
export interface LaunchShape {
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly dynamicSharedBytes: number;
  readonly parameters: Uint32Array;
  /** A cooperative launch's allocation for `grid.sync()`; otherwise 0. */
  readonly gridSyncId: number;
  /** What recursion and `alloca` may add to a thread's stack. */
  readonly stackBytes: number;
  readonly logBytes: number;
  readonly loopBudget: number | undefined;
  /** Counts the context's launches. */
  readonly serial: number;
}
