import {
  type Block,
  calleeName,
  constantOf,
  type Instruction,
  type Local,
  type Operation,
  passedByValue,
  type Value,
} from "../ir.ts";

export type Users = (value: Value) => readonly Instruction[];

/** An instruction is listed once for each operand that the value is. */
export function findUsers(blocks: readonly Block[]): Users {
  const users = new Map<Value, Instruction[]>();
  for (const { instructions } of blocks) {
    for (const instruction of instructions) {
      for (const operand of instruction.operands) {
        if (operand.kind === "local" && !users.get(operand)?.push(instruction)) users.set(operand, [instruction]);
      }
    }
  }
  return (value) => users.get(value) ?? [];
}

function onlyReads(user: Operation, pointer: Value): boolean {
  if (user.opcode !== "call") return user.opcode === "load" && !user.ordering;
  const isCopy = /^llvm\.memcpy/.test(calleeName(user) ?? "") && constantOf(user.operands[2]) !== undefined;
  return user.operands.every((operand, index) => {
    const parameter = user.signature.parameters[index];
    return operand !== pointer || (isCopy ? index === 1 : parameter && passedByValue(parameter));
  });
}

/** Whether memory is only read through a pointer, which goes nowhere else; and whether at constant offsets. */
export function readsThrough(pointer: Local, usersOf: Users): "constant" | "indexed" | undefined {
  let isIndexed = false;
  const derived = new Set([pointer]);
  for (const each of derived) {
    for (const user of usersOf(each)) {
      if (user.opcode === "getelementptr" && user.result) {
        derived.add(user.result);
        isIndexed ||= user.operands.slice(1).some((index) => constantOf(index) === undefined);
      } else if (!onlyReads(user, each)) return undefined;
    }
  }
  return isIndexed ? "indexed" : "constant";
}
