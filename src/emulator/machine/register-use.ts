/** Which registers a statement reads and writes. */
import type { Instruction, Register, Statement } from "../../ptx/ast.ts";
import { registersIn } from "../../ptx/liveness.ts";
import type { Op } from "./state.ts";

function hasResult({ opcode, modifiers, operands: [first] }: Instruction): boolean {
  if (first?.kind === "address" || first?.kind === "image") return false;
  return !/^(?:brx|bar|nanosleep)/.test(opcode) || modifiers.includes("red");
}

/** Leaves out its guard. */
export function sourcesOf(statement: Statement): Register[] {
  if (statement.kind === "unsupported") return [];
  if (statement.kind === "call")
    return [
      ...statement.arguments.flatMap(registersIn),
      ...(statement.callee.kind === "register" ? [statement.callee] : []),
    ];
  return statement.operands.slice(hasResult(statement) ? 1 : 0).flatMap(registersIn);
}

export function resultsOf(statement: Statement): Register[] {
  if (statement.kind === "call") return statement.results.flatMap(registersIn);
  return statement.kind === "instruction" && hasResult(statement)
    ? statement.operands.slice(0, 1).flatMap(registersIn)
    : [];
}

/** Whether some path from the instruction at `pc` reads the register before writing it. */
export function isLive(ops: readonly Op[], pc: number, register: Register): boolean {
  const reached = new Set([pc]);
  for (const at of reached) {
    const { statement, basicBlock } = ops[at];
    if (statement.guard?.register === register || sourcesOf(statement).includes(register)) return true;
    if (!statement.guard && resultsOf(statement).includes(register)) continue;
    if (at < basicBlock.last) reached.add(at + 1);
    else for (const { first } of basicBlock.successors) reached.add(first);
  }
  return false;
}
