/**
 * What holds between passes:
 * - edges are listed once, at both ends, and a block has a condition exactly when it has several successors;
 * - a phi has one argument for each predecessor;
 * - no use sees a replaced value, and every definition dominates its uses;
 * - operands have the types that their operation wants.
 */
import { InternalError } from "../../ptx/diagnostics.ts";
import { DominatorTree } from "../analysis/dominators.ts";
import { orderBlocks } from "./cfg.ts";
import { evaluate32 } from "./evaluate.ts";
import type { Graph } from "./graph.ts";
import type { Block, Op, Type, Value } from "./ir.ts";
import { printValue } from "./print.ts";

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
  lo: "u64",
  hi: "u64",
};

function isWellTyped({ op, type, args }: Value): boolean {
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

export function verify(graph: Graph, pass: string): void {
  orderBlocks(graph);
  const dominators = DominatorTree.of(graph);
  const defined = new Set<Value>();
  const fail = (block: Block, problem: string): never => {
    throw new InternalError(`after ${pass}, in b${block.id}: ${problem}`);
  };
  const reaches = (value: Value, block: Block): boolean =>
    !value.replacement && (!value.block || (defined.has(value) && dominators.dominates(value.block, block)));

  for (const block of graph.blocks) {
    if (!edgesAgree(block)) fail(block, "its edges and its branch disagree");
    for (const value of [...block.phis, ...block.values]) {
      if (value.block !== block) fail(block, `${printValue(value)} belongs to another block`);
      if (!isWellTyped(value)) fail(block, `${printValue(value)} has an operand of the wrong type`);
      if (value.op !== "phi" && !value.args.every((arg) => reaches(arg, block))) {
        fail(block, `${printValue(value)} uses a value that does not reach it`);
      }
      defined.add(value);
    }
    if (block.condition && !reaches(block.condition, block)) fail(block, "its condition does not reach it");
  }
  for (const block of graph.blocks) {
    for (const phi of block.phis) {
      const { predecessors } = block;
      if (phi.args.length !== predecessors.length || !phi.args.every((arg, at) => reaches(arg, predecessors[at]))) {
        fail(block, `${printValue(phi)} does not match the predecessors`);
      }
    }
  }
}
