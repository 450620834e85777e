import type { PtxFunction, Variable } from "../../ptx/ast.ts";
import { alignUp, bitsOf, type ScalarType } from "../../ptx/types.ts";
import { WARP_SIZE } from "../machine/lanes.ts";

/** A value of several words has a column for each, low word first. Bits above a narrow value's width are arbitrary. */
export const wordsOf = (type: ScalarType): number => Math.ceil(bitsOf(type) / 32);

/** From a 64-bit value's low column to its high one. */
export const HIGH = WARP_SIZE;

/** Where a function keeps things: registers, temporaries and constants in its bank, and variables in its frame. */
export class RoutineLayout {
  readonly columns: number[];
  readonly frameColumn: number;
  readonly registerWords: number;
  readonly frameOffsets = new Map<Variable, number>();
  readonly parameterBytes: number;
  frameBytes = 0;
  frameAlignment = 4;
  #words = 0;
  readonly #constants = new Map<string, { column: number; bits: bigint; words: number }>();
  readonly #temporaries: number[][] = [];
  #temporariesInUse: number[] = [];

  constructor({ body, isKernel, parameters, results }: PtxFunction, moduleLocals: readonly Variable[]) {
    this.columns = (body?.registers ?? []).map(({ type }) =>
      this.reserve(type === "pred" ? 1 : wordsOf(type) * WARP_SIZE),
    );
    this.frameColumn = this.reserve(2 * WARP_SIZE);
    this.registerWords = this.#words;
    const declared = [...(isKernel ? moduleLocals : [...parameters, ...results]), ...(body?.variables ?? [])];
    const variables = declared.filter((each) => each.kind === "variable");
    for (const variable of variables) if (variable.space === "param") this.#place(variable);
    this.parameterBytes = this.frameBytes;
    for (const variable of variables) if (variable.space === "local") this.#place(variable);
  }

  #place(variable: Variable): void {
    const offset = alignUp(this.frameBytes, variable.alignment);
    this.frameOffsets.set(variable, offset);
    this.frameBytes = alignUp(offset + variable.size, 4);
    this.frameAlignment = Math.max(this.frameAlignment, variable.alignment);
  }

  reserve(words: number): number {
    this.#words += words;
    return this.#words - words;
  }

  constant(bits: bigint, words: number): number {
    const key = `${bits}/${words}`;
    const constant = this.#constants.get(key) ?? { column: this.reserve(words * WARP_SIZE), bits, words };
    this.#constants.set(key, constant);
    return constant.column;
  }

  /** Columns that are free until `releaseTemporaries`. */
  temporary(words: number): number {
    const index = this.#temporariesInUse[words] ?? 0;
    this.#temporariesInUse[words] = index + 1;
    this.#temporaries[words] ??= [];
    this.#temporaries[words][index] ??= this.reserve(words * WARP_SIZE);
    return this.#temporaries[words][index];
  }

  releaseTemporaries(): void {
    this.#temporariesInUse = [];
  }

  initialBank(): Int32Array {
    const bank = new Int32Array(this.#words);
    for (const { column, bits, words } of this.#constants.values()) {
      for (let word = 0; word < words; word++) {
        const start = column + word * WARP_SIZE;
        bank.fill(Number(BigInt.asIntN(32, bits >> BigInt(32 * word))), start, start + WARP_SIZE);
      }
    }
    return bank;
  }
}
