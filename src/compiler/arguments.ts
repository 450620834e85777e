import type { Operand, PtxFunction, PtxModule, Statement } from "../ptx/ast.ts";
import { layOutModule, layOutParameters } from "../ptx/layout.ts";
import { reachFrom } from "../ptx/reach.ts";
import { alignUp } from "../ptx/types.ts";
import type { ArgumentLayout, HiddenPointer } from "./plan.ts";

const layouts = new WeakMap<PtxModule, Map<PtxFunction, ArgumentLayout>>();

/** Cooperative groups finds its grid barrier through these two registers. */
const namesGridBarrier = (operand: Operand): boolean => operand.kind === "special" && /^envreg[12]$/.test(operand.name);

/** The kernel's parameters, followed by the pointers that it needs without being handed them. */
export function layOutArguments(module: PtxModule, kernel: PtxFunction): ArgumentLayout {
  const known = layouts.get(module) ?? new Map<PtxFunction, ArgumentLayout>();
  const layout = known.get(kernel) ?? computeLayout(module, kernel);
  layouts.set(module, known.set(kernel, layout));
  return layout;
}

function computeLayout(module: PtxModule, kernel: PtxFunction): ArgumentLayout {
  const reach = reachFrom(module, kernel);
  const functions = [...reach.functions];
  const variables = [...reach.variables];
  const anyInstruction = (test: (statement: Statement & { kind: "instruction" }) => boolean): boolean =>
    functions.some((fn) =>
      fn.body?.statements.some((statement) => statement.kind === "instruction" && test(statement)),
    );

  const needs: Record<HiddenPointer, boolean> = {
    globals: variables.some((variable) => variable.space === "global"),
    constants:
      variables.some((variable) => variable.space === "const") ||
      (layOutModule(module).constants.bytes > 0 && anyInstruction(({ space }) => space === "const")),
    heap: functions.some((fn) => !fn.body && (fn.name === "malloc" || fn.name === "free")),
    gridBarrier: anyInstruction(({ operands }) => operands.some(namesGridBarrier)),
  };
  const first = alignUp(layOutParameters(kernel).bytes, 8);
  const roles = (Object.keys(needs) as HiddenPointer[]).filter((role) => needs[role]);
  return { bytes: first + 8 * roles.length, hidden: roles.map((role, index) => ({ role, offset: first + 8 * index })) };
}
