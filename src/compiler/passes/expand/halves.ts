import { findForwardedStores } from "../../analysis/forwarding.ts";
import { findKnowable } from "../../analysis/knowable.ts";
import type { Compilation } from "../../compilation.ts";
import type { Emitter } from "../../idioms/emitter.ts";
import { partOf } from "../../idioms/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { F16 } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import type { IntrinsicName } from "../../ir/intrinsics.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { expand, valuesWhere } from "../../ir/rewrite.ts";
import { byWayOfSingles, clamped, narrow, widen } from "./halves-in-singles.ts";

/** Each test is a branch, and drivers take seconds to compile some hundreds in a row. */
const MOST_TESTS_FOR_TIES = 64;

const nativeOperations = { add: "f16x2_add", sub: "f16x2_sub", mul: "f16x2_mul", fma: "f16x2_fma" } as const;

function nativeOperationOf({ target, options }: Omit<Emitter, "b">, { op, data }: Value): IntrinsicName | undefined {
  if (op !== "half" || data.format !== F16 || data.flushes || options.generalForms || options.exact) return undefined;
  const operation = target.halfArithmetic?.find((each) => each === data.operation);
  return operation && nativeOperations[operation];
}

/** The operands that a shader compiler must not see, as it would take `x * 0` and `x - x` for zero. */
function findHiddenOperands(graph: Graph, operations: readonly ValueOf<"half">[]): Map<Value, boolean[]> {
  if (operations.length === 0) return new Map();
  const isKnowable = findKnowable(graph, findForwardedStores(graph));
  const mayCancel = ({ data, args }: ValueOf<"half">, at: number): boolean =>
    (data.operation === "sub" && at === 1) || (data.operation === "add" && args[at].op === "xor");
  return new Map(
    operations.map((value) => [value, value.args.map((arg, at) => isKnowable(arg) || mayCancel(value, at))]),
  );
}

function natively(b: Builder, name: IntrinsicName, { args, data }: ValueOf<"half">, hidden: boolean[]): Value {
  // A sum, as an exclusive or would cancel against the one that hides a result.
  const result = b.call(
    name,
    ...args.map((arg, at) => (hidden[at] ? b.add(arg, b.graph.word({ kind: "zero" })) : arg)),
  );
  if (data.clamp)
    return clamped(
      b,
      data,
      (data.packed ? [0, 1] : [0]).map((at) => partOf(b, result, at, 16)),
    );
  return data.packed ? result : partOf(b, result, 0, 16);
}

/** Computes halves with the device's own where they are exact, and else in `f32`, which holds all their products. */
export const expandHalves = definePass(
  { name: "expand-halves", needs: ["ssa", "resolvedAddresses", "expandedMatrices"], leaves: ["expandedHalves"] },
  (graph: Graph, { target, options, fastForms }: Compilation): void => {
    const isNative = (value: Value): value is ValueOf<"half"> => !!nativeOperationOf({ target, options }, value);
    const hidden = findHiddenOperands(graph, valuesWhere(graph, isNative));
    const fmas = valuesWhere(graph, ({ op, data }) => op === "half" && data.operation === "fma");
    const testsForTies = fastForms && fmas.length <= MOST_TESTS_FOR_TIES;
    expand<"half" | "widenHalf" | "narrowHalves">(graph, {
      half(b, value) {
        const name = nativeOperationOf({ target, options }, value);
        return name
          ? natively(b, name, value, hidden.get(value) ?? [])
          : byWayOfSingles({ b, target, options, testsForTies }, value);
      },
      widenHalf: (b, { args, data }) => widen({ b, target, options }, data, args[0]),
      narrowHalves: (b, { args, data }) => narrow({ b, target, options }, data.format, args, data.rounding),
    });
  },
);
