import { UsageError } from "../../runtime/errors.ts";
import { placeOf } from "../machine/faults.ts";
import type { Executable, Routine } from "../machine/state.ts";
import type { Place } from "../reports.ts";

export interface BasicBlockRange {
  /** The label at its start, or `@` and its first PC where it has none. */
  readonly label: string;
  readonly first: number;
  readonly last: number;
}

/** A function's instructions. A PC is an index into `instructions`; the last one is an implicit `ret`. */
export class FunctionCode {
  readonly name: string;
  /** The disassembly, each instruction with its PTX line and its source location. */
  readonly instructions: readonly Place[];
  /** The PC of each label. */
  readonly labels: ReadonlyMap<string, number>;
  readonly #routine: Routine;

  /** @internal */
  constructor(executable: Executable, routine: Routine) {
    this.#routine = routine;
    this.name = routine.definition.name;
    this.instructions = routine.ops.map((op) => placeOf(executable, op));
    this.labels = new Map(routine.definition.body?.labels.map(({ name, target }) => [name, target]));
  }

  /** The basic block that holds a PC, or that a label leads to. */
  basicBlock(at: number | string): BasicBlockRange {
    const { first, last } = this.#routine.ops[this.pcOf(at)].basicBlock;
    const label = [...this.labels].find(([, pc]) => pc === first)?.[0] ?? `@${first}`;
    return { label, first, last };
  }

  /** Checks a PC, or looks a label up. */
  pcOf(at: number | string): number {
    const pc = typeof at === "number" ? at : (this.labels.get(at) ?? Number(/^@(\d+)$/.exec(at)?.[1]));
    if (this.instructions[pc]) return pc;
    if (typeof at === "string") throw new UsageError(`${this.name} has no label ${at}`);
    throw new UsageError(`${this.name} has no PC ${at}; its last is ${this.instructions.length - 1}`);
  }
}
