/**
 * Turns a loop that retries a compare-and-swap to add to a cell, or the like, into the one atomic that it stands for.
 * Contenders then merge their terms instead of failing in turn. Loops that seek a minimum or a maximum need no such
 * help, as most threads drop out of them after a mere read.
 */
import { revealed } from "../../idioms/singles.ts";
import { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { Rounding } from "../../ir/formats.ts";
import type { Graph } from "../../ir/graph.ts";
import { type AtomicKind, type Block, isPure, type Op, type Value, type ValueOf } from "../../ir/ir.ts";
import { countUses, resolveUses } from "../../ir/rewrite.ts";
import { normaliseLoops } from "../normalise-loops.ts";
import { simplify } from "../simplify.ts";

const kinds: Partial<Record<Op, AtomicKind>> = {
  add: "add",
  and: "and",
  or: "or",
  xor: "xor",
  umin: "umin",
  umax: "umax",
  smin: "smin",
  smax: "smax",
  fadd: "floatAdd",
};

interface RetryLoop {
  readonly block: Block;
  readonly swap: ValueOf<"atomic">;
  /** What each try takes the cell to hold: a phi, or a load within the loop. */
  readonly guess: Value;
  readonly kind: AtomicKind;
  readonly operand: Value;
}

function bitsOf(b: Builder, value: Value): Value {
  const plain = revealed(b, value);
  return plain.op === "asFloat" || plain.op === "asBits" ? bitsOf(b, plain.args[0]) : plain;
}

function kindOf(value: Value): AtomicKind | undefined {
  if (value.op !== "double") return kinds[value.op];
  return value.data.operation === "add" && value.data.rounding === Rounding.nearest ? "floatAdd" : undefined;
}

/** The two values whose equality, as integers or as floats, ends the loop. */
function exitTest(block: Block): readonly Value[] | undefined {
  let [test, leavesIf] = [block.condition as Value, block.successors[0] !== block];
  if (test.op === "not") [test, leavesIf] = [test.args[0], !leavesIf];
  const relation = test.op === "compareDoubles" ? test.data : test.op === "feq" ? "eq" : test.op;
  return relation === (leavesIf ? "eq" : "ne") ? test.args : undefined;
}

function findRetryLoop(b: Builder, block: Block): RetryLoop | undefined {
  if (!block.successors.includes(block) || block.condition?.type !== "bool") return undefined;
  const impure = [...block.phis, ...block.values.filter(({ op }) => !isPure(op))];
  const [guess, swap] = impure;
  if (impure.length !== 2 || swap.op !== "atomic" || swap.data.kind !== "compareExchange" || swap.data.bytes < 4)
    return undefined;
  const [address, expected, replacement] = swap.args.map((arg) => bitsOf(b, arg));
  const isFresh =
    guess.op === "phi"
      ? bitsOf(b, guess.args[block.predecessors.indexOf(block)]) === swap
      : guess.op === "load" && guess.args[0] === swap.args[0] && guess.data.bytes === swap.data.bytes;
  const compared = exitTest(block)?.map((side) => bitsOf(b, side));
  const kind = kindOf(replacement);
  if (!isFresh || !kind || expected !== guess || !compared?.includes(swap) || !compared.includes(guess))
    return undefined;

  const varying = new Set([guess, swap]);
  for (const value of block.values) if (value.args.some((arg) => varying.has(arg))) varying.add(value);
  const at = replacement.args.findIndex((arg) => bitsOf(b, arg) === guess);
  const operand = at < 0 ? undefined : replacement.args[1 - at];
  return operand && !varying.has(operand) && !varying.has(address) ? { block, swap, guess, kind, operand } : undefined;
}

/** The loop runs once, and its guess is right. */
function replaceLoop(b: Builder, { block, swap, guess, kind, operand }: RetryLoop): void {
  const varying = new Set([guess, swap]);
  b.block = block;
  b.place = swap.place;
  for (const value of block.values.splice(0)) {
    if (varying.has(value) || value.args.some((arg) => varying.has(arg))) varying.add(value);
    else b.adopt(value);
  }
  const old = b.atomic({ ...swap.data, kind }, swap.args[0], b.asBits(operand));
  swap.replacement = old;
  guess.replacement = guess.type === "f32" ? b.asFloat(old) : old;
  for (const value of varying) if (!value.replacement) b.adopt(value);
  block.phis = [];
  block.condition = b.bool(block.successors[0] !== block);
}

export const recogniseAtomics = definePass(
  { name: "recognise-atomics", needs: ["ssa", "normalLoops"] },
  (graph: Graph): void => {
    const b = new Builder(graph);
    const loops = graph.blocks.flatMap((block) => findRetryLoop(b, block) ?? []);
    if (loops.length === 0) return;
    const firstGuesses = loops.flatMap(({ guess }) =>
      guess.op === "phi" ? guess.args.map((arg) => bitsOf(b, arg)) : [],
    );
    for (const loop of loops) replaceLoop(b, loop);
    resolveUses(graph);
    simplify(graph);
    // An ordered load that is left over would look like a thread that watches the sum.
    const uses = countUses(graph);
    const spare = new Set(firstGuesses.filter(({ op, id }) => op === "load" && uses[id] === 0));
    for (const block of graph.blocks) block.values = block.values.filter((value) => !spare.has(value));
    normaliseLoops(graph);
  },
);
