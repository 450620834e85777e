import { addressOf } from "../../ptx/addresses.ts";
import type { Call, Instruction, Operand, Register, Variable } from "../../ptx/ast.ts";
import { InternalError } from "../../ptx/diagnostics.ts";
import { bitsOf, isSigned, type ScalarType, type StateSpace } from "../../ptx/types.ts";
import type { Address } from "../machine/addressing.ts";
import { mergeBits } from "../machine/lanes.ts";
import type { Executable, Step } from "../machine/state.ts";
import { addLongs, addWords, copy, extend, sequence } from "./columns.ts";
import { HIGH, type RoutineLayout, wordsOf } from "./layout.ts";
import { readSpecial } from "./specials.ts";

/** Turns one instruction into its step. */
export type Decode = (x: Decoder) => Step;

/** An operand, or its position in the instruction. */
type Reference = Operand | number;

/**
 * Gives a `Decode` every operand as a column, so that steps need no cases. Whatever is not already one is put in a
 * temporary by a step that runs before the instruction's own, or taken from one by a step that runs after.
 */
export class Decoder {
  readonly executable: Executable;
  readonly layout: RoutineLayout;
  readonly statement: Instruction | Call;
  readonly opcode: string;
  readonly types: readonly ScalarType[];
  readonly type: ScalarType;
  readonly modifiers: readonly string[];
  readonly operands: readonly Operand[];
  readonly space: StateSpace | undefined;
  readonly before: Step[] = [];
  readonly after: Step[] = [];
  /** Set by an instruction that may split its path, or make it wait or yield. */
  endsRun = false;
  readonly #isInKernel: boolean;

  constructor(executable: Executable, layout: RoutineLayout, statement: Instruction | Call, isInKernel: boolean) {
    const instruction = statement.kind === "instruction" ? statement : undefined;
    this.executable = executable;
    this.layout = layout;
    this.statement = statement;
    this.opcode = instruction?.opcode ?? "call";
    this.types = instruction?.types ?? [];
    this.type = this.types[0] ?? "b32";
    this.modifiers = instruction?.modifiers ?? [];
    this.operands = instruction?.operands ?? [];
    this.space = instruction?.space;
    this.#isInKernel = isInKernel;
  }

  has(modifier: string): boolean {
    return this.modifiers.includes(modifier);
  }

  /** The entry of `table` that a modifier names. */
  choose<T>(table: Readonly<Record<string, T>>): T | undefined {
    const key = this.modifiers.find((modifier) => Object.hasOwn(table, modifier));
    return key === undefined ? undefined : table[key];
  }

  operand(reference: Reference): Operand {
    return typeof reference === "number" ? this.operands[reference] : reference;
  }

  /** The elements of a vector, or a scalar alone. */
  elements(reference: Reference): readonly Operand[] {
    const operand = this.operand(reference);
    return operand.kind === "vector" ? operand.elements : [operand];
  }

  /** The two results of `d|p`; the second may be absent. */
  pair(): [Operand, Operand | undefined] {
    const [result] = this.operands;
    return result.kind === "pair" ? [result.first, result.second] : [result, undefined];
  }

  /** The value of an immediate of up to 32 bits. */
  immediate(reference: Reference): number | undefined {
    const operand = this.operand(reference);
    return operand.kind === "immediate" ? Number(BigInt.asIntN(32, operand.bits)) : undefined;
  }

  constant(value: number): number {
    return this.layout.constant(BigInt(value >>> 0), 1);
  }

  temporary(words = 1): number {
    return this.layout.temporary(words);
  }

  /** A temporary that `fill` writes before the instruction runs. */
  prepared(words: number, fill: (column: number) => Step): number {
    const column = this.temporary(words);
    this.before.push(fill(column));
    return column;
  }

  column(register: Register): number {
    return this.layout.columns[register.index];
  }

  source(reference: Reference, type: ScalarType = this.type): number {
    const operand = this.operand(reference);
    const words = wordsOf(type);
    switch (operand.kind) {
      case "register":
      case "selection":
        return this.column(operand.register);
      case "immediate":
        return this.layout.constant(operand.bits, words);
      case "special":
        return this.prepared(2, (column) => readSpecial(operand.name, column));
      case "function":
        return this.layout.constant(BigInt(this.executable.linked.functionAddresses.get(operand.function) ?? 0), 2);
      case "symbol": {
        const inFrame = this.layout.frameOffsets.get(operand.variable);
        if (inFrame === undefined)
          return this.layout.constant(this.#addressOf(operand.variable) + BigInt(operand.offset), 2);
        const offset = this.constant(inFrame + operand.offset);
        return this.prepared(2, (column) =>
          sequence([addWords(column, this.layout.frameColumn, offset), copy(column + HIGH, this.constant(0))]),
        );
      }
      default:
        throw new InternalError(`the emulator cannot read a ${operand.kind} operand`);
    }
  }

  /** As `source`, with a narrow integer extended to 32 bits. */
  integer(reference: Reference, type: ScalarType = this.type): number {
    const column = this.source(reference, type);
    const bits = bitsOf(type);
    return bits >= 32 ? column : this.prepared(1, (wide) => extend(wide, column, bits, isSigned(type)));
  }

  /** The word that holds a predicate, negated if the operand says so. */
  predicate(reference: Reference): number {
    const operand = this.operand(reference);
    if (operand.kind !== "register") return this.constant(this.immediate(operand) ? -1 : 0);
    const word = this.column(operand.register);
    if (!operand.negated) return word;
    return this.prepared(
      1,
      (negated) =>
        ({ words }, mask) =>
          mergeBits(words, negated, mask, ~words[word]),
    );
  }

  /** Where a result goes. `_` goes to a temporary. */
  target(reference: Reference = 0): number {
    const operand = this.operand(reference);
    return "register" in operand ? this.column(operand.register) : this.temporary(4);
  }

  /** As `target`, for a step that leaves `type` extended to 32 bits. A wider register gets the rest of the extension. */
  widenedTarget(reference: Reference, type: ScalarType): number {
    const operand = this.operand(reference);
    const column = this.target(operand);
    if (operand.kind === "register" && wordsOf(operand.register.type) > wordsOf(type)) {
      const last = column + (wordsOf(type) - 1) * HIGH;
      for (let word = wordsOf(type); word < wordsOf(operand.register.type); word++) {
        this.after.push(({ words }, mask) => {
          for (let l = 0; l < 32; l++)
            if ((mask >> l) & 1) words[column + word * HIGH + l] = isSigned(type) ? words[last + l] >> 31 : 0;
        });
      }
    }
    return column;
  }

  /** `step` and what must follow it, for an instruction that completes later than it starts. */
  finishing(step: Step): Step {
    return sequence([step, ...this.after.splice(0)]);
  }

  address(reference: Reference, space: StateSpace | undefined = this.space): Address {
    const operand = this.operand(reference);
    if (operand.kind !== "address") throw new InternalError(`the emulator took a ${operand.kind} for an address`);
    const { base } = operand;
    const zero = this.constant(0);
    if (base?.kind === "register") {
      const low = this.column(base);
      const offset = Number(BigInt.asIntN(32, operand.offset));
      const isFlat = space === undefined || space === "global";
      // Only a kernel's parameters have addresses of their own: a function's lie in its frame.
      if (!isFlat) return { space: space === "param" && !this.#isInKernel ? "local" : space, low, high: zero, offset };
      if (bitsOf(base.type) < 64) return { space, low, high: zero, offset };
      if (BigInt(offset) === operand.offset) return { space, low, high: low + HIGH, offset };
      const sum = this.prepared(2, (column) => addLongs(column, low, this.layout.constant(operand.offset, 2)));
      return { space, low: sum, high: sum + HIGH, offset: 0 };
    }
    const inFrame = base && this.layout.frameOffsets.get(base);
    if (inFrame !== undefined) {
      return { space: "local", low: this.layout.frameColumn, high: zero, offset: inFrame + Number(operand.offset) };
    }
    const value = (base ? this.#addressOf(base) : 0n) + operand.offset;
    const high = this.constant(Number(BigInt.asIntN(32, (value + 0x8000_0000n) >> 32n)));
    return { space: base?.space ?? space, low: zero, high, offset: Number(BigInt.asIntN(32, value)) };
  }

  /** A variable's address within its own space. */
  #addressOf(variable: Variable): bigint {
    const { entry, globals, constants, parameterOffsets } = this.executable.linked;
    const offset =
      (variable.space === "local" ? this.executable.routineOf(entry).frameOffsets.get(variable) : undefined) ??
      globals.offsets.get(variable) ??
      constants.offsets.get(variable) ??
      parameterOffsets.get(variable) ??
      this.executable.shared.offsets.get(variable);
    if (offset === undefined) throw new InternalError(`the emulator has no address for ${variable.name}`);
    return addressOf(variable.space === "global" ? globals.id : 0, offset);
  }
}
