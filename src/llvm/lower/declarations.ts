/** Where the variables of a debug build live. */
import type { FunctionScopes } from "../debug/scopes.ts";
import { type DebugRecord, isNode } from "../ir.ts";
import { leavesOf } from "../types.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { shifted, store } from "./transfers.ts";

/**
 * Unoptimised code keeps each variable in an `alloca`. One that is elsewhere, such as a result that is built in the
 * caller's memory, is described as a reference.
 */
export function declareVariable(t: FunctionLowering, scopes: FunctionScopes, { name, operands }: DebugRecord): void {
  const [pointer, variable, expression, location] = operands;
  if (!isNode(variable) || !isNode(expression) || !isNode(location)) return;
  const isPointer = typeof pointer === "object" && pointer.kind === "local" && pointer.type.name === "ptr";
  const [operation, operand, ...rest] = expression.elements;
  const isReference = operation === "DW_OP_deref" && operand === undefined;
  const offset = operation === "DW_OP_plus_uconst" && typeof operand === "bigint" && rest.length === 0 ? operand : 0n;
  if (name !== "dbg_declare" || !isPointer || (operation && !isReference && offset === 0n)) {
    scopes.declare(variable, location, undefined);
    return;
  }
  const address = shifted(t.address(pointer), offset);
  if (address.base[0] !== "%") {
    scopes.declare(variable, location, { symbol: address.base, offset: address.offset, isReference });
  } else if (operation) scopes.declare(variable, location, undefined);
  else {
    const symbol = t.code.local(8, 8);
    const slot = { address: { space: "local", base: symbol, offset: 0n }, alignment: 8 } as const;
    store(t.code, slot, leavesOf(pointer.type), t.parts(pointer));
    scopes.declare(variable, location, { symbol, offset: 0n, isReference: true });
  }
}
