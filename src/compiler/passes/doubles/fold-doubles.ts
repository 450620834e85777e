/** Double arithmetic is costly, so it is worth knowing every result and cheaper form that has the same bits. */
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { type DoubleOperation, F64, Rounding } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { calls, numberOf, type Value, type ValueOf } from "../../ir/ir.ts";
import { hasValue, rewrite } from "../../ir/rewrite.ts";
import { asPowerOfTwo, doubleBits, doubleOf } from "./constants.ts";

type Operation = DoubleOperation["operation"];

/** JavaScript rounds these as IEEE 754 says. */
const evaluators: Partial<Record<Operation, (x: number, y: number) => number>> = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => x / y,
  rcp: (x) => 1 / x,
};

const toWhole: Partial<Record<number, (x: number) => number>> = {
  [Rounding.zero]: Math.trunc,
  [Rounding.down]: Math.floor,
  [Rounding.up]: Math.ceil,
};

const constant = (b: Builder, result = Number.NaN): Value | undefined =>
  Number.isNaN(result) ? undefined : b.u64(doubleBits(result));

function foldArithmetic(b: Builder, { args, data: { operation, rounding } }: ValueOf<"double">): Value | undefined {
  const emit = (cheaper: Operation, ...operands: Value[]): Value =>
    b.emit("double", "u64", operands, { operation: cheaper, rounding });
  const [x, y, z] = args;
  if (rounding !== Rounding.nearest) return undefined;
  if (args.every(({ op }) => op === "const"))
    return constant(b, evaluators[operation]?.(...(args.map(doubleOf) as [number, number])));
  if (operation === "add" && x === y) return emit("mul", x, b.u64(doubleBits(2)));
  if (operation === "div" && asPowerOfTwo(y)) {
    const inverse = 1 / (doubleOf(y) as number);
    return Number.isFinite(inverse) ? emit("mul", x, b.u64(doubleBits(inverse))) : undefined;
  }
  // Of two NaNs, each of these takes the one that it names last.
  if (operation === "fma" && y === b.u64(F64.one)) return emit("add", x, z);
  const negates = operation === "fma" && doubleOf(y) === -1 && Number.isFinite(doubleOf(z));
  return negates ? emit("sub", z, x) : undefined;
}

function foldConversion(b: Builder, value: Value): Value | undefined {
  const [x, y] = value.args;
  if (!value.args.every(({ op }) => op === "const")) return undefined;
  if (calls(value, intrinsics.f64_whole)) return constant(b, toWhole[numberOf(y) as number]?.(doubleOf(x) as number));
  return constant(b, (numberOf(x) ? -1 : 1) * (numberOf(y) as number));
}

const isConversion = (value: Value): boolean => calls(value, intrinsics.f64_whole, intrinsics.f64_from_word);

export const foldDoubles = definePass({ name: "fold-doubles", needs: ["ssa"] }, (graph: Graph): void => {
  if (!hasValue(graph, ({ op }) => op === "double")) return;
  rewrite(graph, (b, value) => {
    if (value.op === "double") return foldArithmetic(b, value);
    return isConversion(value) ? foldConversion(b, value) : undefined;
  });
});
