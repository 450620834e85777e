import type { PtxFunction, Statement, Variable } from "../ptx/ast.ts";
import { CompileError, type Diagnostic, LINKING_ADVICE } from "../ptx/diagnostics.ts";
import { functionAddress, layOutParameters } from "../ptx/layout.ts";
import { reachFrom } from "../ptx/reach.ts";
import { sharedVariablesOf } from "../ptx/shared-layout.ts";
import { bytesOf } from "../ptx/types.ts";
import type { PtxCode, Segment } from "../runtime/backend.ts";
import type { Externals } from "./externals.ts";
import { isBuiltIn } from "./instructions/host-functions.ts";
import type { Linked, Placement } from "./machine/launch.ts";

const placementOf = ({ allocation, offsets }: Segment): Placement => ({ id: allocation?.id ?? -1, offsets });

/** Refuses a kernel that can reach something the emulator cannot run. */
export function link(code: PtxCode, externals: Externals = {}): Linked {
  const { module, entry } = code;
  const { functions, variables, unsupported } = reachFrom(module, entry);
  const missing = [...functions].filter(
    ({ body, name }) => !body && !isBuiltIn(name) && !Object.hasOwn(externals, name),
  );
  const undefinedFunction = ({ name, span, origin }: PtxFunction): Diagnostic => ({
    code: "undefined-function",
    message: `${entry.name} calls ${name}, which is declared but not defined`,
    file: (origin ?? module).file,
    span,
    notes: [LINKING_ADVICE, "or give it to the emulator's externals"],
  });
  if (unsupported.length + missing.length > 0)
    throw new CompileError([...unsupported, ...missing.map(undefinedFunction)]);
  const { offsets } = layOutParameters(entry);
  return {
    module,
    entry,
    globals: placementOf(code.globals),
    constants: placementOf(code.constants),
    parameterOffsets: new Map(entry.parameters.map((parameter, index) => [parameter as Variable, offsets[index]])),
    sharedVariables: sharedVariablesOf(module, entry),
    moduleLocals: module.variables.filter((variable) => variable.space === "local" && variables.has(variable)),
    functionAddresses: new Map(
      [...module.functions.values()]
        .filter((each) => each.isKernel || functions.has(each))
        .map((each) => [each, Number(functionAddress(module, each))]),
    ),
  };
}

const COHERENT = ["volatile", "relaxed", "acquire", "release", "cg", "cv"];

/**
 * Whether blocks may use the instruction to pass each other more than a word at once, as a single-pass scan passes a
 * status with its sum. Workers move a word at a time, so one could see half of another's store.
 */
function passesWideValue(statement: Statement): boolean {
  if (statement.kind !== "instruction" || (statement.space ?? "global") !== "global") return false;
  const { opcode, modifiers, types } = statement;
  const signals = opcode === "atom" ? ["cas", "exch"] : opcode === "ld" || opcode === "st" ? COHERENT : [];
  if (!modifiers.some((modifier) => signals.includes(modifier))) return false;
  return bytesOf(types[0]) > 4 || modifiers.some((modifier) => /^v\d$/.test(modifier));
}

/** The heap and external functions live on the calling thread. */
export function needsOneThread({ module, entry }: Linked, externals: Externals = {}): boolean {
  return [...reachFrom(module, entry).functions].some(({ body, name }) =>
    body
      ? body.statements.some(passesWideValue)
      : name === "malloc" || name === "free" || Object.hasOwn(externals, name),
  );
}
