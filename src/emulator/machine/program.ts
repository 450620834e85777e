import { SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { PtxFunction, PtxModule, Statement, Variable } from "../../ptx/ast.ts";
import { alignUp } from "../../ptx/types.ts";
import { decodeRoutine } from "../instructions/routine.ts";
import type { BasicBlock } from "./flow.ts";
import type { Region } from "./memory.ts";
import type { Warp } from "./warp.ts";

/** Carries out an instruction for the lanes of `mask`. */
export type Step = (warp: Warp, mask: number) => void;

/** A decoded instruction. */
export interface Op {
  readonly step: Step;
  /** The bank word of the guard predicate, or -1; and all ones if it is negated. */
  readonly guard: number;
  readonly guardFlip: number;
  /** After it, paths may part, meet or wait. */
  readonly endsRun: boolean;
  readonly pc: number;
  readonly basicBlock: BasicBlock;
  readonly statement: Statement;
  readonly owner: PtxFunction;
}

/** A decoded function. */
export interface Routine {
  readonly index: number;
  readonly definition: PtxFunction;
  readonly ops: readonly Op[];
  /** Each register's first column, or a predicate's word, by the register's index. */
  readonly columns: readonly number[];
  /** The column of each lane's frame address, followed by that of its caller's stack pointer. */
  readonly frameColumn: number;
  /** The words of a bank that hold registers. Temporaries and constants follow. */
  readonly registerWords: number;
  readonly initialBank: Int32Array;
  /** Where `.param` and `.local` variables lie in the frame. Parameters come first. */
  readonly frameOffsets: ReadonlyMap<Variable, number>;
  readonly parameterBytes: number;
  readonly frameBytes: number;
  readonly frameAlignment: number;
}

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
  /** Of the module's kernels, and of the functions that this one can reach. */
  readonly functionAddresses: ReadonlyMap<PtxFunction, number>;
}

/** A whole number of rows of banks, so that guard zones change no bank conflict. */
const GUARD_ZONE_BYTES = 128;

function layOutShared(variables: readonly Variable[], gap: number): Placement & { dynamicOffset: number } {
  const offsets = new Map<Variable, number>();
  const dynamic = variables.filter(({ size }) => size === 0);
  let end = 0;
  for (const variable of variables.filter(({ size }) => size > 0)) {
    const offset = alignUp(end, variable.alignment);
    offsets.set(variable, offset);
    end = offset + variable.size + gap;
  }
  if (dynamic.length > 0) end = alignUp(end, Math.max(16, ...dynamic.map(({ alignment }) => alignment)));
  for (const variable of dynamic) offsets.set(variable, end);
  return { id: SHARED_WINDOW, offsets, dynamicOffset: end };
}

/** A kernel's code. Each function is decoded when it is first called. */
export class Program {
  readonly linked: Linked;
  readonly shared: Placement & { readonly dynamicOffset: number };
  readonly routines: Routine[] = [];
  readonly #decoded = new Map<PtxFunction, Routine>();

  constructor(linked: Linked, hasGuardZones: boolean) {
    this.linked = linked;
    this.shared = layOutShared(linked.sharedVariables, hasGuardZones ? GUARD_ZONE_BYTES : 0);
  }

  /** The variables that lie in a region, if it is one that has any. */
  placementIn(region: Region): Placement | undefined {
    return [this.shared, this.linked.globals, this.linked.constants].find(({ id }) => id === region.id);
  }

  routineOf(definition: PtxFunction): Routine {
    let routine = this.#decoded.get(definition);
    if (!routine) {
      routine = decodeRoutine(this, definition, this.routines.length);
      this.routines.push(routine);
      this.#decoded.set(definition, routine);
    }
    return routine;
  }
}
