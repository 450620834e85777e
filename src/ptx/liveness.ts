/** Which registers hold a value that is still to be read. */
import type { FunctionBody, Operand, Register, Statement } from "./ast.ts";
import { hasResult } from "./isa/forms.ts";

function registersIn(operand: Operand): Register[] {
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

/** What a statement reads, and what it is sure to overwrite. */
function effectsOf(statement: Statement): { reads: Register[]; overwrites: Register[] } {
  let [results, sources]: (readonly Operand[])[] = [[], []];
  if (statement.kind === "call") [results, sources] = [statement.results, statement.arguments];
  if (statement.kind === "instruction") {
    const count = hasResult(statement.opcode) && statement.operands[0].kind !== "selection" ? 1 : 0;
    [results, sources] = [statement.operands.slice(0, count), statement.operands.slice(count)];
  }
  const reads = sources.flatMap(registersIn);
  if (statement.kind === "call" && statement.callee.kind === "register") reads.push(statement.callee);
  if (statement.guard) reads.push(statement.guard.register);
  return { reads, overwrites: statement.guard ? [] : results.flatMap(registersIn) };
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
  const effects = statements.map(effectsOf);
  const predecessors = statements.map((): number[] => []);
  const readers = registers.map((): number[] => []);
  statements.forEach((statement, index) => {
    for (const successor of successorsOf(statement, index)) predecessors[successor]?.push(index);
    for (const register of effects[index].reads) readers[register.index].push(index);
  });
  return registers.filter((register) => {
    const reached = new Set(readers[register.index]);
    for (const index of reached) {
      if (points.has(statements[index])) return true;
      for (const earlier of predecessors[index])
        if (!effects[earlier].overwrites.includes(register)) reached.add(earlier);
    }
    return false;
  });
}
