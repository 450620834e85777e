import type { Call, Operand, PtxFunction, PtxModule, Signature, Statement, Variable } from "./ast.ts";
import { type Diagnostic, LINKING_ADVICE } from "./diagnostics.ts";
import { bytesOfValue } from "./layout.ts";

export interface Reach {
  /** The kernel and all that it can call, defined or not. */
  readonly functions: ReadonlySet<PtxFunction>;
  /** Variables of any state space that those functions, or the initialisers of these variables, name. */
  readonly variables: ReadonlySet<Variable>;
  /** Those of `functions` that are named as values, or that an indirect call may enter. */
  readonly addressTaken: ReadonlySet<PtxFunction>;
  /** Why the kernel cannot run on any device, in the order of the text. */
  readonly unsupported: readonly Diagnostic[];
}

type Named = Variable | PtxFunction;

function visitOperands(operands: readonly Operand[], visit: (symbol: Named) => void): void {
  for (const operand of operands) {
    if (operand.kind === "symbol") visit(operand.variable);
    else if (operand.kind === "function") visit(operand.function);
    else if (operand.kind === "address" && operand.base?.kind === "variable") visit(operand.base);
    else if (operand.kind === "vector") visitOperands(operand.elements, visit);
    else if (operand.kind === "image") visitOperands([operand.handle, ...operand.coordinates], visit);
  }
}

/** Visits the variables and functions that a statement names, other than a call's callee and targets. */
export function visitSymbols(statement: Statement, visit: (symbol: Named) => void): void {
  if (statement.kind === "instruction") visitOperands(statement.operands, visit);
  else if (statement.kind === "call") visitOperands([...statement.results, ...statement.arguments], visit);
}

const takenInModule = new WeakMap<PtxModule, ReadonlySet<PtxFunction>>();

/** The whole module counts: another kernel, or the host, may have stored the pointer that this one calls. */
function addressTakenIn(module: PtxModule): ReadonlySet<PtxFunction> {
  const known = takenInModule.get(module);
  if (known) return known;
  const taken = new Set<PtxFunction>();
  const visit = (symbol: Named): void => {
    if (symbol.kind === "function" && !symbol.isKernel) taken.add(symbol);
  };
  for (const { initialiser } of module.variables)
    for (const { target } of initialiser?.relocations ?? []) visit(target);
  for (const { body } of module.functions.values())
    for (const each of body?.statements ?? []) visitSymbols(each, visit);
  takenInModule.set(module, taken);
  return taken;
}

/** Undefined for a constant or an address, which takes the size of whichever parameter receives it. */
function bytesPassed(operand: Operand): number | undefined {
  if (operand.kind === "register") return bytesOfValue(operand.register);
  return operand.kind === "symbol" && operand.variable.space === "param" ? operand.variable.size : undefined;
}

const fits = (operands: readonly Operand[], formals: Signature["parameters"]): boolean =>
  operands.length === formals.length &&
  operands.every((operand, index) => {
    const [passed, needed] = [bytesPassed(operand), bytesOfValue(formals[index])];
    return needed === 0 || (passed === undefined ? needed <= 8 : passed === needed);
  });

/** By list of candidates, then by the sizes that a call passes: many calls share both. */
const fitting = new WeakMap<object, Map<string, readonly PtxFunction[]>>();

/** The functions that a call may enter: its callee, its own list, or else all with a known address that fit. */
export function callTargets(module: PtxModule, call: Call): readonly PtxFunction[] {
  if (call.callee.kind === "function") return [call.callee];
  const candidates = call.targets ?? addressTakenIn(module);
  const bySizes = fitting.get(candidates) ?? new Map<string, readonly PtxFunction[]>();
  const sizes = JSON.stringify([call.arguments.map(bytesPassed), call.results.map(bytesPassed)]);
  const targets =
    bySizes.get(sizes) ??
    [...candidates].filter(
      (fn) =>
        (fn.body || call.targets) &&
        !fn.isKernel &&
        fits(call.arguments, fn.parameters) &&
        fits(call.results, fn.results),
    );
  fitting.set(candidates, bySizes.set(sizes, targets));
  return targets;
}

const reaches = new WeakMap<PtxModule, Map<PtxFunction, Reach>>();

/** All that a launch of `kernel` can touch, through calls, operands and initialisers. */
export function reachFrom(module: PtxModule, kernel: PtxFunction): Reach {
  const known = reaches.get(module) ?? new Map<PtxFunction, Reach>();
  reaches.set(module, known);
  const reach = known.get(kernel) ?? explore(module, kernel);
  known.set(kernel, reach);
  return reach;
}

function explore(module: PtxModule, kernel: PtxFunction): Reach {
  const functions = new Set([kernel]);
  const variables = new Set<Variable>();
  const addressTaken = new Set<PtxFunction>();
  const unsupported: Diagnostic[] = [];
  const seenTargets = new Set<readonly PtxFunction[]>();
  const unvisited: Variable[] = [];
  const mention = (symbol: Named): void => {
    if (symbol.kind === "variable") {
      if (!variables.has(symbol)) unvisited.push(symbol);
      variables.add(symbol);
    } else if (!symbol.isKernel) {
      addressTaken.add(symbol);
      functions.add(symbol);
    }
  };
  const follow = (call: Call): void => {
    if (call.callee.kind === "function") {
      functions.add(call.callee);
      return;
    }
    const targets = callTargets(module, call);
    if (!seenTargets.has(targets)) targets.forEach(mention);
    seenTargets.add(targets);
  };
  for (const fn of functions) {
    for (const statement of fn.body?.statements ?? []) {
      visitSymbols(statement, mention);
      if (statement.kind === "unsupported") unsupported.push(statement.diagnostic);
      if (statement.kind === "call") follow(statement);
      for (let variable = unvisited.pop(); variable; variable = unvisited.pop()) {
        if (isUndefined(variable)) unsupported.push(undefinedVariable(variable, fn.origin ?? module, statement));
        for (const { target } of variable.initialiser?.relocations ?? []) mention(target);
      }
    }
  }
  unsupported.sort((a, b) => a.file.localeCompare(b.file) || a.span.start - b.span.start);
  return { functions, variables, addressTaken, unsupported };
}

/** CUDA's driver defines an `.extern` variable whose size it knows. One in `.shared` names dynamic shared memory. */
const isUndefined = ({ linkage, space, size }: Variable): boolean =>
  linkage === "extern" && size === 0 && (space === "global" || space === "const");

function undefinedVariable({ name, space }: Variable, { file }: { file: string }, { span }: Statement): Diagnostic {
  const message = `the .${space} variable ${name} is declared .extern but not defined`;
  const notes = [LINKING_ADVICE, "or give it a length"];
  return { code: "undefined-variable", message, file, span, notes };
}
