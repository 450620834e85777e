import type { Builder } from "../../ir/builder.ts";
import type { ElementAccess, Value, Variable } from "../../ir/ir.ts";
import { createRegion, inScratch, type MemoryPlan, plainArray } from "../../ir/regions.ts";
import { wordsIn } from "../../ir/types.ts";
import { readCell, writeCell } from "./cells.ts";

/** The variables of a suspended block's threads, at the end of its scratch slot. Each word has a row of its own. */
export class SavedState {
  readonly #variables: readonly Variable[];
  readonly #threads: number;
  readonly #access: ElementAccess;

  constructor(variables: readonly Variable[], threads: number, { scratchWords }: MemoryPlan) {
    const bytes = 4 * threads * variables.reduce((words, { type }) => words + wordsIn[type], 0);
    const array = plainArray(createRegion("system", "saved_state", bytes), "scratch");
    this.#variables = variables;
    this.#threads = threads;
    this.#access = { array: inScratch(array, scratchWords), component: false };
  }

  save(b: Builder): void {
    this.#forEach(b, (variable, indices) => {
      const value = readCell(b, variable);
      indices.forEach((index, word) => {
        const bits = value.type === "bool" ? b.select(value, 1, 0) : b.extract(value, word);
        b.emit("writeElement", "void", [index, bits], this.#access);
      });
    });
  }

  restore(b: Builder): void {
    this.#forEach(b, (variable, indices) => {
      const words = indices.map((index) => b.emit("readElement", "u32", [index], this.#access));
      const { type } = variable;
      writeCell(
        b,
        variable,
        type === "bool" ? b.ne(words[0], 0) : type === "f32" ? b.asFloat(words[0]) : b.join(words),
      );
    });
  }

  #forEach(b: Builder, visit: (variable: Variable, indices: Value[]) => void): void {
    const thread = b.graph.threadIndex(this.#threads);
    let row = 0;
    for (const variable of this.#variables) {
      visit(
        variable,
        Array.from({ length: wordsIn[variable.type] }, () => b.add(thread, this.#threads * row++)),
      );
    }
  }
}
