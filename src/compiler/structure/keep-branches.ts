/**
 * Drivers turn a short branch into predicated instructions, which take their time even when no lane wants them. CUDA
 * keeps a branch around an exact root or quotient, and loops that test for a hit or a cut-off count on skipping it.
 * WGSL has no hint for that, but no driver predicates a loop, so such an arm becomes a loop that runs once.
 */
import type { Graph } from "../ir/graph.ts";
import { armsOf, holdsBarrier, type Statement, when } from "./tree.ts";

/** Longer arms stay branches anyway. */
const LONGEST_PREDICATED = 32;

const isCostly = (statement: Statement): boolean =>
  statement.kind === "value" && statement.value.op === "call" && statement.value.data.name.endsWith("_refined");

const isPlain = (statement: Statement): boolean =>
  (statement.kind === "copy" || statement.kind === "value") && !holdsBarrier(statement);

/** Changes the statements in place. */
export function keepBranches(graph: Graph, list: readonly Statement[], inLoop = false): void {
  for (const statement of list) {
    for (const arm of armsOf(statement)) {
      keepBranches(graph, arm, inLoop || statement.kind === "loop");
      if (!inLoop || statement.kind !== "if" || arm.length > LONGEST_PREDICATED) continue;
      if (!arm.some(isCostly) || !arm.every(isPlain)) continue;
      // A test for zero would tell the driver what hides the roundings after it.
      const always = graph.create("ne", "bool", [graph.word({ kind: "zero" }), graph.constant("u32", 1)], undefined);
      arm.push({ kind: "loop", arms: [[...arm.splice(0), when(always, [{ kind: "break" }])]] });
    }
  }
}
