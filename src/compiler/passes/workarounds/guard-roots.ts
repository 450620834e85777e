import { definePass } from "../../ir/contract.ts";
import { F32 } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { calls } from "../../ir/ir.ts";
import { rewrite } from "../../ir/rewrite.ts";

/** Makes the root of a negative number a NaN, where the device would not. */
export const guardRoots = definePass({ name: "guard-roots", needs: ["expandedHalves"] }, (graph: Graph): void =>
  rewrite(graph, (b, value) => {
    if (!calls(value, intrinsics.sqrt, intrinsics.inverseSqrt, intrinsics.f32_sqrt_refined)) return undefined;
    const isNegative = b.ule(F32.sign + F32.leastNormal, b.asBits(value.args[0]));
    return b.asFloat(b.select(isNegative, F32.nan, b.asBits(b.amend(value, value.data))));
  }),
);
