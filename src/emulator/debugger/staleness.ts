import type { Register } from "../../ptx/ast.ts";
import type { SourceVariable } from "../../ptx/debug-info/debug-info.ts";
import { isLive, resultsOf } from "../machine/register-use.ts";
import type { Routine } from "../machine/state.ts";
import type { RecordedHome } from "./assignments.ts";

/** The registers that are loaded from a parameter. */
function copiesOf({ ops }: Routine, symbol: string): Register[] {
  return ops.flatMap(({ statement }) => {
    const from = statement.kind === "instruction" && statement.opcode === "ld" ? statement.operands[1] : undefined;
    return from?.kind === "address" && from.base?.name === symbol ? resultsOf(statement) : [];
  });
}

/**
 * Even with `-G`, nvcc deletes an assignment whose value is never used, and its debug information goes on naming the
 * value before. That cannot have happened to a value that the code will still read, or to one in the thread's frame.
 */
export function mayBeStale({ type }: SourceVariable, home: RecordedHome, routine: Routine, pc: number): boolean {
  const isConstant = type.kind === "pointer" ? / const\b[^*]*$/.test(type.name) : type.name.startsWith("const ");
  if (isConstant || type.kind === "reference" || home.kind === "unknown") return false;
  if (home.kind === "constant") return !home.register || !isLive(routine.ops, pc, home.register);
  const isParameter = routine.definition.parameters.some(({ name }) => name === home.symbol);
  return isParameter && !copiesOf(routine, home.symbol).some((register) => isLive(routine.ops, pc, register));
}
