import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { rewrite } from "../../ir/rewrite.ts";

/** Keeps a compiler that assumes every float to be finite from knowing that these bits are a float's. */
export const hideFloatBits = definePass({ name: "hide-float-bits", needs: ["expandedHalves"] }, (graph: Graph): void =>
  rewrite(graph, (b, value) =>
    value.op === "asBits" ? b.sub(b.asBits(value.args[0]), graph.word({ kind: "zero" })) : undefined,
  ),
);
