/** Which registers hold a value that is still to be read. */
import type { FunctionBody, Operand, Register, Statement } from "./ast.ts";
import { hasResult } from "./isa/forms.ts";

/** The registers that an operand names, at any depth. */
export function registersIn(operand: Operand): Register[] {
  switch (operand.kind) {
    case "register":
    case "selection":
      return [operand.register];
    case "address":
      return operand.base?.kind === "register" ? [operand.base] : [];
    case "vector":
      return operand.elements.flatMap(registersIn);
    case "pair":
      return [operand.first, operand.second].flatMap(registersIn);
    case "image":
      return [operand.handle, ...operand.coordinates].flatMap(registersIn);
    default:
      return [];
  }
}

function operandsOf(statement: Statement): { results: readonly Operand[]; sources: readonly Operand[] } {
  if (statement.kind === "unsupported") return { results: [], sources: [] };
  if (statement.kind === "call") return { results: statement.results, sources: statement.arguments };
  const count = hasResult(statement.opcode) ? 1 : 0;
  return { results: statement.operands.slice(0, count), sources: statement.operands.slice(count) };
}

export const registersWrittenBy = (statement: Statement): Register[] =>
  operandsOf(statement).results.flatMap(registersIn);

export function registersReadBy(statement: Statement): Register[] {
  const { results, sources } = operandsOf(statement);
  // A result with a selector keeps the rest of its register.
  const reads = [...sources, ...results.filter(({ kind }) => kind === "selection")].flatMap(registersIn);
  if (statement.kind === "call" && statement.callee.kind === "register") reads.push(statement.callee);
  if (statement.guard) reads.push(statement.guard.register);
  return reads;
}

function successorsOf(statement: Statement, index: number): number[] {
  if (statement.kind !== "instruction") return [index + 1];
  const { opcode, operands, guard } = statement;
  const labels = operands.flatMap((each) =>
    each.kind === "label" ? [each.label] : each.kind === "labels" ? each.labels : [],
  );
  const leaves = labels.length > 0 || opcode === "ret" || opcode === "exit";
  return [...labels.map(({ target }) => target), ...(leaves && !guard ? [] : [index + 1])];
}

/** The registers that are live just before any of `points`. */
export function registersLiveAt({ statements, registers }: FunctionBody, points: ReadonlySet<Statement>): Register[] {
  if (points.size === 0) return [];
  const overwritten = statements.map((statement) => (statement.guard ? [] : registersWrittenBy(statement)));
  const predecessors = statements.map((): number[] => []);
  const readers = registers.map((): number[] => []);
  statements.forEach((statement, index) => {
    for (const successor of successorsOf(statement, index)) predecessors[successor]?.push(index);
    for (const register of registersReadBy(statement)) readers[register.index].push(index);
  });
  return registers.filter((register) => {
    const reached = new Set(readers[register.index]);
    for (const index of reached) {
      if (points.has(statements[index])) return true;
      for (const earlier of predecessors[index]) if (!overwritten[earlier].includes(register)) reached.add(earlier);
    }
    return false;
  });
}
