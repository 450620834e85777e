import { magnitudeOf } from "../../idioms/float-bits.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { F32, F64 } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { countUses, expand, hasValue } from "../../ir/rewrite.ts";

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

const INFINITE_RANK = 0x7ff00000;

/** One word that compares with those of the zeros and infinities as the whole double does. */
const rankOf = (b: Builder, x: Value): Value => b.or(b.hi(x), b.binary("umin", b.lo(x), 1));
const sizeOf = (b: Builder, x: Value): Value => magnitudeOf(b, F32, rankOf(b, x));
const isNan = (b: Builder, x: Value): Value => b.ult(INFINITE_RANK, sizeOf(b, x));

/** Flipping the sizes of both, where `x` is negative, puts their bits in signed order. A NaN counts as positive. */
function isBelow(b: Builder, x: Value, y: Value, orEqual: boolean): Value {
  // A zero takes the sign that gives the right answer beside either zero.
  const isBelowZero = b.ult(b.sub(rankOf(b, x), F32.sign + 1n), INFINITE_RANK);
  const isNegative = orEqual ? b.or(isBelowZero, b.eq(sizeOf(b, x), 0)) : isBelowZero;
  const key = b.xor(magnitudeOf(b, F64, x), b.select(isNegative, b.u64(-1), 0));
  const other = b.xor(y, b.select(isNegative, b.u64(F64.sign - 1n), 0));
  return b.and(orEqual ? b.sle(key, other) : b.slt(key, other), b.sle(rankOf(b, y), INFINITE_RANK));
}

function isEqual(b: Builder, x: Value, y: Value): Value {
  const mask = b.select(b.eq(sizeOf(b, x), 0), b.u64(F64.sign - 1n), -1);
  return b.and(b.eq(b.and(x, mask), b.and(y, mask)), b.not(isNan(b, x)));
}

/** Most of the work is on one operand, which is best a constant, or else the one that more comparisons may share. */
function compare(b: Builder, { args, data: relation }: ValueOf<"compareDoubles">, uses: Uint32Array): Value {
  const [first, second] = args.map(({ op, id }) => (op === "const" ? Number.POSITIVE_INFINITY : (uses[id] ?? 0)));
  const [x, y] = second > first ? args.toReversed() : args;
  if (relation === "eq") return isEqual(b, x, y);
  if (relation === "ne") return b.not(b.or(isEqual(b, x, y), b.or(isNan(b, x), isNan(b, y))));
  const sign = second > first ? F64.sign : 0n;
  return isBelow(b, b.xor(x, sign), b.xor(y, sign), relation === "le");
}

/** Comparisons, and the arithmetic that rounds in a direction, work on the bits: see `shaders/float64.wgsl`. */
export const expandDoubles = definePass(
  { name: "expand-doubles", needs: ["ssa"], leaves: ["expandedDoubles"] },
  (graph: Graph): void => {
    if (!hasValue(graph, ({ op }) => op === "double" || op === "compareDoubles")) return;
    const uses = countUses(graph);
    expand<"double" | "compareDoubles">(graph, {
      double: arithmetic,
      compareDoubles: (b, value) => compare(b, value, uses),
    });
  },
);
