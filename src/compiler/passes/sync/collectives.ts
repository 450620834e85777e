import type { Builder } from "../../ir/builder.ts";
import type { Callee } from "../../ir/callee.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";

/** Puts the words that other lanes may read in the exchange. */
export function publish(b: Builder, { args, data }: ValueOf<"collective">): void {
  for (let row = 0; row < data.published; row++) b.call("exchange_publish", row, args[1 + row]);
}

export const callCollective = (b: Builder, callee: Callee, { args }: Value, members: Value, threads: number): Value =>
  b.call(callee, members, b.and(b.graph.threadIndex(threads), 31), ...args.slice(1));
