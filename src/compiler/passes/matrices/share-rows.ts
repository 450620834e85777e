import { definePass } from "../../ir/contract.ts";
import { possibleBits } from "../../ir/facts.ts";
import { range } from "../../ir/fragments.ts";
import type { Graph } from "../../ir/graph.ts";
import { numberOf, type Value } from "../../ir/ir.ts";
import { hasValue, rewrite } from "../../ir/rewrite.ts";
import { SharingBuilder } from "../../ir/sharing.ts";
import { wordsIn } from "../../ir/types.ts";

const ROW_BYTES = 16;

export const gathersRows = (value: Value): boolean =>
  value.op === "collective" && value.data.callee.definition.kind === "laneGather";

/**
 * `ldmatrix` and `stmatrix` fetch the addresses of their rows from other lanes. Where those of several instructions
 * differ by a constant, they are fetched once. They also keep their bounds, so that drivers need not clamp them.
 */
export const shareRows = definePass({ name: "share-rows", needs: ["ssa"] }, (graph: Graph): void => {
  if (!hasValue(graph, gathersRows)) return;
  const gathered = new Map<string, Value>();
  rewrite(
    graph,
    (b, value) => {
      if (value.op !== "collective" || !gathersRows(value)) return undefined;
      const [mask, address, ...holders] = value.args;
      const constant = address.op === "add" ? numberOf(address.args[1]) : undefined;
      const [base, offset] =
        constant !== undefined && constant % ROW_BYTES === 0 ? [address.args[0], constant] : [address, 0];
      const key = [b.block, base, ...holders].map(({ id }) => id).join();
      if (!gathered.has(key)) gathered.set(key, b.collective(value.data, mask, b.shr(base, 2), ...holders));
      const rows = range(wordsIn[value.type]).map((at) => b.extract(gathered.get(key) as Value, at));
      return b.join(rows.map((row) => b.add(b.shl(b.and(row, (possibleBits(base) & -ROW_BYTES) >>> 2), 2), offset)));
    },
    SharingBuilder,
  );
});
