import type { PtxFunction, Variable as PtxVariable, Register } from "../../ptx/ast.ts";
import { bytesOfValue } from "../../ptx/layout.ts";
import { alignUp, bitsOf, type ScalarType } from "../../ptx/types.ts";
import type { Builder } from "../ir/builder.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, LocalObject, Value, Variable } from "../ir/ir.ts";
import { Slots, type Storage } from "../ir/slots.ts";
import type { Type } from "../ir/types.ts";
import type { Place } from "../plan.ts";

/** Registers hold bits, so that a move never canonicalises a NaN or flushes a denormal. */
export function registerType(type: ScalarType): Type {
  const bits = bitsOf(type);
  return bits === 1 ? "bool" : bits <= 32 ? "u32" : bits === 64 ? "u64" : "u32x4";
}

/** What a parameter or a result is passed in. */
export type Holder = PtxVariable | Register;

export const wordCount = (holder: Holder): number => Math.ceil(bytesOfValue(holder) / 4);

const wordVariables = (holders: readonly Holder[]): Variable[] =>
  holders.flatMap((holder) => Array.from({ length: wordCount(holder) }, () => ({ name: holder.name, type: "u32" })));

const addressedCache = new WeakMap<PtxFunction, ReadonlySet<PtxVariable>>();

/** The variables whose address the function takes, rather than only naming them in loads, stores and calls. */
function addressedVariables(fn: PtxFunction): ReadonlySet<PtxVariable> {
  const cached = addressedCache.get(fn);
  if (cached) return cached;
  const found = new Set<PtxVariable>();
  for (const statement of fn.body?.statements ?? []) {
    if (statement.kind !== "instruction") continue;
    for (const operand of statement.operands) if (operand.kind === "symbol") found.add(operand.variable);
  }
  addressedCache.set(fn, found);
  return found;
}

/** One copy of a function in the graph: an inlined call, or all the activations of a recursive function. */
export class Frame {
  readonly fn: PtxFunction;
  readonly entry: Block;
  /** Where `ret` leads. */
  readonly end: Block;
  /** The words of the arguments on the way in, and of the results on the way out. No call preserves them. */
  readonly incoming: readonly Variable[];
  readonly outgoing: readonly Variable[];
  /** Set where the function's locals live on the stack. */
  readonly framePointer: Variable | undefined;
  /** The stack pointer on entry, to return to. */
  readonly callerStack: Variable = { name: "caller_stack", type: "u32" };
  readonly returnSite: Variable = { name: "return_site", type: "u32" };
  /** Stands for every place in a function that was linked in from another text. */
  callPlace: Place | undefined;
  readonly stackBytes: number = 0;

  readonly #registers = new Map<Register, Variable>();
  readonly #slots = new Map<PtxVariable, Slots>();
  readonly #inMemory = new Map<PtxVariable, LocalObject & { readonly stackOffset: number }>();

  constructor(graph: Graph, fn: PtxFunction, recursive: boolean) {
    this.fn = fn;
    this.entry = graph.addBlock(fn.name);
    this.end = graph.addBlock();
    this.incoming = wordVariables(fn.isKernel ? [] : fn.parameters);
    this.outgoing = wordVariables(fn.results);
    this.framePointer = recursive ? { name: "frame", type: "u32" } : undefined;
    const addressed = addressedVariables(fn);
    for (const variable of [...(fn.isKernel ? [] : fn.parameters), ...fn.results, ...(fn.body?.variables ?? [])]) {
      if (variable.kind !== "variable") continue;
      if (variable.space !== "local" && !(variable.space === "param" && addressed.has(variable))) continue;
      const [size, alignment] = [alignUp(variable.size, 4), Math.max(variable.alignment, 4)];
      const stackOffset = alignUp(this.stackBytes, alignment);
      this.#inMemory.set(variable, { size, alignment, stackOffset });
      this.stackBytes = stackOffset + size;
    }
  }

  register(register: Register): Variable {
    let variable = this.#registers.get(register);
    if (!variable) {
      variable = { name: register.name, type: registerType(register.type) };
      this.#registers.set(register, variable);
    }
    return variable;
  }

  /** The address in local memory of a variable that this frame keeps there. */
  addressOf(b: Builder, variable: PtxVariable): Value | undefined {
    const object = this.#inMemory.get(variable);
    if (!object) return undefined;
    return this.framePointer
      ? b.add(b.get(this.framePointer), object.stackOffset)
      : b.emit("localAddress", "u32", [], object);
  }

  /** The bytes of a `.param` variable of a call or of a device function. */
  parameter(variable: PtxVariable): Storage {
    if (this.#inMemory.has(variable)) {
      const at = (b: Builder, offset: number): Value => b.add(this.addressOf(b, variable) ?? 0, offset);
      return {
        load: (b, offset, bytes) => b.load({ space: "local", bytes }, at(b, offset)),
        store: (b, offset, bytes, value) => b.store({ space: "local", bytes }, at(b, offset), value),
      };
    }
    const slots = this.#slots.get(variable) ?? new Slots(variable.name, () => variable.alignment >= 8);
    this.#slots.set(variable, slots);
    return slots;
  }

  /** All that a recursive call would overwrite. */
  get state(): Variable[] {
    const slots = [...this.#slots.values()].flatMap((storage) => [...storage.variables]);
    const pointers = this.framePointer ? [this.framePointer, this.callerStack, this.returnSite] : [];
    return [...this.#registers.values(), ...slots, ...pointers];
  }
}
