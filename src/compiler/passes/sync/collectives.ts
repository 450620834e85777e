import type { Compilation } from "../../compilation.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Callee } from "../../ir/callee.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { hasValue } from "../../ir/rewrite.ts";

/** In phases the workgroup does not meet for a warp's barrier, so the device must keep the warp's accesses in order. */
export const canWaitInSubgroups = (graph: Graph, { target, fastForms }: Compilation): boolean =>
  target.warpSubgroups &&
  target.subgroupIds &&
  fastForms &&
  (target.orderedAccesses === true || !hasValue(graph, ({ op }) => op === "warpSync"));

/** Puts the words that other lanes may read in the exchange. */
export function publish(b: Builder, { args, data }: ValueOf<"collective">): void {
  for (let row = 0; row < data.published; row++) b.call("exchange_publish", row, args[1 + row]);
}

export const callCollective = (
  b: Builder,
  callee: Callee,
  members: Value,
  operands: readonly Value[],
  threads: number,
): Value => b.call(callee, members, b.and(b.graph.threadIndex(threads), 31), ...operands);

/** The workgroup meets to learn whether the condition holds for any of its threads. */
export function anyThread(b: Builder, condition: Value): Value {
  b.perform("vote", condition);
  return b.emit("voteResult", "bool", [], undefined);
}
