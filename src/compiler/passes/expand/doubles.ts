import { compareBits } from "../../idioms/float-bits.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { F64 } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { expand } from "../../ir/rewrite.ts";

const routines = {
  add: "f64_add",
  sub: "f64_sub",
  mul: "f64_mul",
  fma: "f64_fma",
  div: "f64_div",
  sqrt: "f64_sqrt",
} as const;

function arithmetic(b: Builder, { args, data: { operation, rounding } }: ValueOf<"double">): Value {
  if (operation === "rcp") return b.call("f64_div", F64.one, args[0], rounding);
  if (operation === "rsqrt") return b.call("f64_div", F64.one, b.call("f64_sqrt", args[0], rounding), rounding);
  return b.call(routines[operation], ...args, rounding);
}

/** WebGPU has no `f64`, so doubles are computed in integers, by the functions of `shaders/float64.wgsl`. */
export const expandDoubles = definePass(
  { name: "expand-doubles", needs: ["ssa"], leaves: ["expandedDoubles"] },
  (graph: Graph): void =>
    expand<"double" | "compareDoubles">(graph, {
      double: arithmetic,
      compareDoubles: (b, { args, data }) => compareBits(b, F64, data, args),
    }),
);
