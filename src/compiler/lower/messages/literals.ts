/** Finds the string literals that a call is given, so that no code has to read them at run time. */
import type { Call, FunctionBody, Instruction, Operand, PtxModule, Register, Variable } from "../../../ptx/ast.ts";
import { registersWrittenBy } from "../../../ptx/liveness.ts";

/** What nvcc, clang, Triton and Numba call literals. Any other variable may change before it is printed. */
const literalName =
  /^(?:\$str|_\$_|__unnamed_|__(?:PRETTY_FUNCTION|FUNCTION|func)__|printf(?:Format|Prefix)_|assert(?:Message|File|Func)_)/;

interface Tracing {
  /** `undefined` for a register that is set in several places. */
  readonly definitions: ReadonlyMap<Register, Instruction | undefined>;
  readonly parameterStores: ReadonlyMap<Variable, Instruction | undefined>;
}

const tracings = new WeakMap<PtxModule, Tracing>();

function trace(module: PtxModule): Tracing {
  const definitions = new Map<Register, Instruction | undefined>();
  const parameterStores = new Map<Variable, Instruction | undefined>();
  const note = <K>(map: Map<K, Instruction | undefined>, key: K, setter?: Instruction): void => {
    map.set(key, map.has(key) || setter?.guard ? undefined : setter);
  };
  const traceBody = ({ statements }: FunctionBody): void => {
    for (const statement of statements) {
      if (statement.kind === "call") for (const each of registersWrittenBy(statement)) note(definitions, each);
      if (statement.kind !== "instruction") continue;
      const [first] = statement.operands;
      for (const register of registersWrittenBy(statement)) note(definitions, register, statement);
      if (first?.kind === "address" && first.base?.kind === "variable") note(parameterStores, first.base, statement);
    }
  };
  for (const { body, parameters } of module.functions.values()) {
    for (const parameter of parameters) if (parameter.kind === "register") note(definitions, parameter);
    if (body) traceBody(body);
  }
  return { definitions, parameterStores };
}

export interface Literal {
  /** Equal for equal variables of one module. */
  readonly id: number | string;
  /** Without the final zero. */
  readonly bytes: Uint8Array;
}

/** The literal that an argument surely points to. */
export function literalArgument(module: PtxModule, call: Call, index: number): Literal | undefined {
  const tracing = tracings.get(module) ?? trace(module);
  tracings.set(module, tracing);
  const visited = new Set<Operand | undefined>();
  let operand: Operand | undefined = call.arguments[index];
  while (operand?.kind === "register" || (operand?.kind === "symbol" && operand.variable.space === "param")) {
    const setter: Instruction | undefined =
      operand.kind === "register"
        ? tracing.definitions.get(operand.register)
        : tracing.parameterStores.get(operand.variable);
    if (!setter || visited.has(operand) || !["st", "mov", "cvta"].includes(setter.opcode)) return undefined;
    visited.add(operand);
    operand = setter.operands[1];
  }
  if (operand?.kind !== "symbol" || operand.offset !== 0) return undefined;
  const { name, initialiser } = operand.variable;
  if (!initialiser || !literalName.test(name)) return undefined;
  const end = initialiser.bytes.indexOf(0);
  return {
    id: module.variables.indexOf(operand.variable),
    bytes: end < 0 ? initialiser.bytes : initialiser.bytes.subarray(0, end),
  };
}
