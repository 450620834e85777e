import type { Features, Part } from "./program.ts";
import type { Random } from "./random.ts";

/** Who agrees on a value or a branch: no two threads, each warp, or the whole block. */
export const Level = { thread: 0, warp: 1, block: 2 } as const;
export type Level = (typeof Level)[keyof typeof Level];

/** What a statement may do where it stands, and stay well defined. */
export interface Scope {
  /** Which of the threads that have not exited come here together. */
  readonly level: Level;
  /** The lanes that come here together, where they are known. Some may have exited. */
  readonly mask?: string;
  /** Labels to jump to, each with who must take the jump together. */
  readonly escapes: readonly { readonly label: string; readonly level: Level }[];
  /** Between two barriers, where threads read each other's memory and write none of it. */
  readonly reading?: "warp" | "block";
  /** The last of the locks that the thread holds. It must not exit. */
  readonly heldLock?: number;
  readonly inFunction?: boolean;
  readonly depth: number;
}

export type Width = 16 | 32 | 64;

/** Collects the lines of the statement being generated, and hands out names. */
export class Writer {
  parts: Part[] = [];
  /** The variables of the enclosing counted loops, which expressions may read. */
  counters: readonly { readonly name: string; readonly level: Level }[] = [];
  #names = 0;

  constructor(
    readonly random: Random,
    readonly features: Features,
    readonly threads: number,
  ) {}

  emit(...parts: Part[]): void {
    this.parts.push(...parts);
  }

  /** What `write` emits, kept apart from the rest. */
  capture(write: () => void): Part[] {
    const outer = this.parts;
    const inner: Part[] = [];
    this.parts = inner;
    write();
    this.parts = outer;
    return inner;
  }

  name(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  temporary(width: Width | "pred"): string {
    return this.name(`%t${width}_`);
  }

  /** Emits an instruction whose result goes to a new register, and returns that. */
  compute(width: Width | "pred", mnemonic: string, ...operands: (string | number)[]): string {
    const result = this.temporary(width);
    this.emit(`${mnemonic} ${[result, ...operands].join(", ")};`);
    return result;
  }
}
