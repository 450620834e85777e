import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value } from "../../ir/ir.ts";
import { rewrite } from "../../ir/rewrite.ts";

/** A difference, since an exclusive or could cancel against one that an earlier pass made. */
const hiddenBits = (b: Builder, float: Value): Value => b.sub(b.asBits(float), b.graph.word({ kind: "zero" }));

/**
 * Keeps a compiler that assumes every computed float to be finite from knowing that some bits are a float's. The
 * library's functions test the bits of their operands, so those are hidden too.
 */
export const hideFloatBits = definePass({ name: "hide-float-bits", needs: ["expandedHalves"] }, (graph: Graph): void =>
  rewrite(graph, (b, value) => {
    if (value.op === "asBits") return hiddenBits(b, value.args[0]);
    if (value.op === "call" && value.data.definition.kind === "library")
      value.args = value.args.map((arg) => (arg.type === "f32" ? b.asFloat(hiddenBits(b, arg)) : arg));
    return undefined;
  }),
);
