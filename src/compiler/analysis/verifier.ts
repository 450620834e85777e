import { InternalError } from "../../ptx/diagnostics.ts";
import type { Contract, Invariant } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { isAccess, type Op, type Value } from "../ir/ir.ts";
import { Printer } from "../ir/print.ts";
import { armsOf, holdsBarrier, type Statement } from "../ir/tree.ts";
import { exitsOf, isReducible, LoopForest } from "./loops.ts";
import { findNonUniform } from "./uniformity.ts";
import { findGraphProblem } from "./verify-graph.ts";
import { findTreeProblem } from "./verify-tree.ts";

type Ir = Graph | readonly Statement[];

const valuesIn = (ir: Ir): Value[] =>
  "blocks" in ir
    ? ir.blocks.flatMap((block) => [...block.phis, ...block.values])
    : ir.flatMap((statement) => (statement.kind === "value" ? [statement.value] : armsOf(statement).flatMap(valuesIn)));

const anyOf =
  (...ops: Op[]) =>
  ({ op }: Value): boolean =>
    ops.includes(op);

const isWideArithmetic = anyOf(
  ...(["add", "sub", "mul", "and", "or", "xor", "not", "shl", "shr", "sar", "zext", "sext", "window"] as const),
  ...(["eq", "ne", "ult", "ule", "slt", "sle"] as const),
);

type ShapeInvariant = "normalLoops" | "structured" | "uniformBarriers";

/** The values that each invariant rules out. */
const forbidden: Readonly<Record<Exclude<Invariant, ShapeInvariant>, (value: Value) => boolean>> = {
  ssa: anyOf("get"),
  placedLocals: anyOf("localAddress"),
  resolvedAddresses: (value) => isAccess(value) && !value.data.regions?.length,
  placedCopies: anyOf("awaitCopies"),
  expandedTextures: anyOf("texture"),
  expandedMatrices: anyOf("matrixProduct"),
  expandedHalves: anyOf("half", "widenHalf", "narrowHalves"),
  expandedDoubles: anyOf("double", "compareDoubles"),
  keptRounding: anyOf("rounded"),
  elementAccesses: anyOf("load", "store", "atomic", "fence"),
  wordArithmetic: (value) => isWideArithmetic(value) && (value.type === "u64" || value.args[0].type === "u64"),
  loweredWaits: anyOf(
    "warpSync",
    "warpFence",
    "lockstep",
    "collective",
    "yield",
    "suspend",
    "beginPhases",
    "endPhases",
  ),
};

function hasNormalLoops(graph: Graph): boolean {
  if (!isReducible(graph) || graph.blocks.filter(({ successors }) => successors.length === 0).length !== 1)
    return false;
  return new LoopForest(graph).loops.every((loop) => loop.latches.length === 1 && exitsOf(loop).length > 0);
}

function holdsInShape(invariant: Invariant, ir: Ir): boolean {
  if ("blocks" in ir) {
    if (invariant === "ssa") return ir.blocks.every((block) => !block.assigned?.size);
    return invariant === "normalLoops" ? hasNormalLoops(ir) : invariant !== "structured";
  }
  return invariant !== "uniformBarriers" || ![...findNonUniform(ir)].some(holdsBarrier);
}

/** Follows one run of the passes. After each, the IR must be well formed, and keep all that has been promised of it. */
export class Verifier {
  readonly #held = new Set<Invariant>();

  check({ name, needs = [], leaves = [], breaks = [] }: Contract, ir: Ir): void {
    const missing = needs.find((invariant) => !this.#held.has(invariant));
    if (missing) throw new InternalError(`${name} needs ${missing}, which no pass before it leaves`);
    for (const invariant of breaks) this.#held.delete(invariant);
    for (const invariant of leaves) this.#held.add(invariant);
    const problem = ("blocks" in ir ? findGraphProblem(ir) : findTreeProblem(ir)) ?? this.#findBrokenPromise(ir);
    if (problem) throw new InternalError(`after ${name}: ${problem}`);
  }

  #findBrokenPromise(ir: Ir): string | undefined {
    const values = valuesIn(ir);
    for (const invariant of this.#held) {
      const test = invariant in forbidden && forbidden[invariant as keyof typeof forbidden];
      const culprit = test && values.find(test);
      if (culprit) return `${new Printer().value(culprit)} breaks ${invariant}`;
      if (!holdsInShape(invariant, ir)) return `${invariant} does not hold`;
    }
    return undefined;
  }
}
