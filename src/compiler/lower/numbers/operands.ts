/** Reading and writing the operands of instructions that only compute. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { ScalarType } from "../../../ptx/types.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ir.ts";
import type { Lower, Lowering } from "../lowering.ts";

export const has = (instruction: Instruction, modifier: string): boolean => instruction.modifiers.includes(modifier);

/** The entry of `table` that one of the instruction's modifiers names. */
export function chosen<T>(instruction: Instruction, table: Readonly<Record<string, T>>): T | undefined {
  const key = instruction.modifiers.find((modifier) => Object.hasOwn(table, modifier));
  return key === undefined ? undefined : table[key];
}

/** Every operand after the result, as `types` says or else as the instruction's first type. */
export function sources(context: Lowering, instruction: Instruction, types: readonly ScalarType[] = []): Value[] {
  return instruction.operands.slice(1).map((operand, at) => context.read(operand, types[at] ?? instruction.types[0]));
}

export function writeResult(context: Lowering, instruction: Instruction, value: Value, type?: ScalarType): void {
  context.write(instruction.operands[0], value, type ?? instruction.types[0]);
}

/** An instruction whose result has its first type. Sources listed in `words` are `u32` whatever that type. */
export function computes(
  compute: (b: Builder, operands: Value[], instruction: Instruction) => Value,
  words: readonly number[] = [],
): Lower {
  return (context, instruction) => {
    const types = instruction.operands.map((_, at) => (words.includes(at) ? "u32" : instruction.types[0]));
    writeResult(context, instruction, compute(context.b, sources(context, instruction, types), instruction));
  };
}

export const widthOf = (value: Value): number => (value.type === "u64" ? 64 : 32);
