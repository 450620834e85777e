import type { Variable as PtxVariable } from "../../ptx/ast.ts";
import { layOutModule, layOutParameters } from "../../ptx/layout.ts";
import { layOutShared, sharedVariablesOf } from "../../ptx/shared-layout.ts";
import { alignUp } from "../../ptx/types.ts";
import type { Compilation } from "../compilation.ts";
import type { Builder } from "../ir/builder.ts";
import type { LocalObject, Value } from "../ir/ir.ts";
import type { HiddenPointer } from "../plan.ts";

/** Where the variables live that belong to no call frame. */
export class Symbols {
  readonly #compilation: Compilation;
  readonly #offsets = new Map<PtxVariable, number>();
  readonly #moduleLocals = new Map<PtxVariable, LocalObject>();

  constructor(compilation: Compilation) {
    this.#compilation = compilation;
    const { module, entry } = compilation;
    const { offsets } = layOutParameters(entry);
    entry.parameters.forEach((parameter, index) => {
      if (parameter.kind === "variable") this.#offsets.set(parameter, offsets[index]);
    });
    for (const [variable, offset] of layOutShared(sharedVariablesOf(module, entry)).offsets)
      this.#offsets.set(variable, offset);
  }

  /** The shared variables that have an initialiser start as zeros, which spilled memory does not do by itself. */
  clearShared(b: Builder): void {
    const { threads } = this.#compilation;
    for (const [{ space, initialiser, size }, start] of this.#offsets) {
      if (space !== "shared" || !initialiser) continue;
      for (let first = 0; first < size; first += 4 * threads) {
        const offset = b.add(b.shl(b.graph.threadIndex(threads), 2), first);
        b.when(b.ult(offset, size), () => b.store({ space, bytes: 4 }, b.add(offset, start), 0));
      }
      b.perform("barrier");
    }
  }

  isKernelParameter(variable: PtxVariable): boolean {
    return variable.space === "param" && this.#offsets.has(variable);
  }

  /** Null where the kernel has no such memory. */
  hiddenPointer(b: Builder, role: HiddenPointer): Value {
    const offset = this.#compilation.layout.hidden.find((hidden) => hidden.role === role)?.offset;
    return offset === undefined ? b.u64(0) : b.pack(0, b.argument(offset + 4));
  }

  /** A `u64` for a global variable, and otherwise a `u32` offset in the variable's own space. */
  addressOf(b: Builder, variable: PtxVariable): Value | undefined {
    if (variable.space === "local") {
      const object = this.#moduleLocals.get(variable) ?? {
        size: alignUp(variable.size, 4),
        alignment: variable.alignment,
      };
      this.#moduleLocals.set(variable, object);
      return b.emit("localAddress", "u32", [], object);
    }
    const { globals, constants } = layOutModule(this.#compilation.module);
    const offset = this.#offsets.get(variable) ?? constants.offsets.get(variable) ?? globals.offsets.get(variable);
    if (offset === undefined) return undefined;
    return variable.space === "global" ? b.add(this.hiddenPointer(b, "globals"), offset) : b.u32(offset);
  }
}
