/**
 * What holds of a graph between passes:
 * - edges are listed once, at both ends, and a block has a condition exactly when it has several successors;
 * - a phi has one argument for each predecessor;
 * - no use sees a replaced value, and every definition dominates its uses;
 * - operands have the types that their operation, or the function that it calls, wants.
 */
import { orderBlocks } from "../ir/cfg.ts";
import { DominatorTree } from "../ir/dominators.ts";
import { evaluate32 } from "../ir/evaluate.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, Op, Value } from "../ir/ir.ts";
import { Printer } from "../ir/print.ts";
import type { Type } from "../ir/types.ts";

const fixedOperands: Partial<Record<Op, Type>> = {
  fadd: "f32",
  fsub: "f32",
  fmul: "f32",
  fdiv: "f32",
  fma: "f32",
  fneg: "f32",
  fabs: "f32",
  feq: "f32",
  flt: "f32",
  fle: "f32",
  asBits: "f32",
  asFloat: "u32",
  pack: "u32",
  zext: "u32",
  sext: "u32",
  vector: "u32",
  window: "u32",
  mulhi: "u32",
  udiv: "u32",
  urem: "u32",
  sdiv: "u32",
  srem: "u32",
  umin: "u32",
  umax: "u32",
  smin: "u32",
  smax: "u32",
  rounded: "f32",
  half: "u32",
  widenHalf: "u32",
  narrowHalves: "u32",
  matrixProduct: "u32",
  double: "u64",
  compareDoubles: "u64",
  lo: "u64",
  hi: "u64",
};

const haveTypes = (args: readonly Value[], types: readonly Type[]): boolean =>
  args.length === types.length && args.every((arg, at) => arg.type === types[at]);

function isWellTyped({ op, type, args, data }: Value): boolean {
  if (op === "call" || op === "effect") return type === data.result && haveTypes(args, data.parameters);
  // The mask stands for the members, and the lane is added when it is lowered.
  if (op === "collective") return type === data.callee.result && haveTypes(args, data.callee.parameters.slice(1));
  const fixed = fixedOperands[op];
  if (fixed) return args.every((arg) => arg.type === fixed);
  if (op === "phi") return args.every((arg) => arg.type === type);
  if (op === "select") return args[0].type === "bool" && args[1].type === type && args[2].type === type;
  if (op === "shl" || op === "shr" || op === "sar") return args[0].type === type && args[1].type === "u32";
  return !(op in evaluate32) || (args[0].type === args[1].type && args[0].type !== "f32");
}

function edgesAgree(block: Block): boolean {
  const { successors, predecessors, condition, cases } = block;
  const fits = condition
    ? condition.type === (cases ? "u32" : "bool") && successors.length === (cases?.length ?? 1) + 1
    : successors.length <= 1;
  return (
    fits &&
    new Set(successors).size === successors.length &&
    new Set(predecessors).size === predecessors.length &&
    successors.every((successor) => successor.predecessors.includes(block)) &&
    predecessors.every((predecessor) => predecessor.successors.includes(block))
  );
}

export function findGraphProblem(graph: Graph): string | undefined {
  orderBlocks(graph);
  const dominators = DominatorTree.of(graph);
  const defined = new Set<Value>();
  const reaches = (value: Value, block: Block): boolean =>
    !value.replacement && (!value.block || (defined.has(value) && dominators.dominates(value.block, block)));
  const complain = (block: Block, problem: string, value?: Value): string => {
    const printer = new Printer();
    printer.graph(graph);
    return `in b${block.order}, ${value ? `${printer.value(value)} ` : ""}${problem}`;
  };

  for (const block of graph.blocks) {
    if (!edgesAgree(block)) return complain(block, "the edges and the branch disagree");
    for (const value of [...block.phis, ...block.values]) {
      if (value.block !== block) return complain(block, "belongs to another block", value);
      if (!isWellTyped(value)) return complain(block, "has an operand of the wrong type", value);
      if (value.op !== "phi" && !value.args.every((arg) => reaches(arg, block)))
        return complain(block, "uses a value that does not reach it", value);
      defined.add(value);
    }
    if (block.condition && !reaches(block.condition, block)) return complain(block, "the condition does not reach it");
  }
  for (const block of graph.blocks) {
    const { predecessors, phis } = block;
    const unmatched = phis.find(
      ({ args }) => args.length !== predecessors.length || !args.every((arg, at) => reaches(arg, predecessors[at])),
    );
    if (unmatched) return complain(block, "does not match the predecessors", unmatched);
  }
  return undefined;
}
