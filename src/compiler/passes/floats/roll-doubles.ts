/**
 * Drivers inline every call, and a software `fma` is some 250 operations, so one function of the double-precision
 * maths library can take them many seconds to compile. In a kernel with much such arithmetic, this pass turns each run
 * of sums, products and `fma`s into a loop around a single `fma`, which a table steers.
 */

import { Builder } from "../../ir/builder.ts";
import type { DoubleStep } from "../../ir/callee.ts";
import { definePass } from "../../ir/contract.ts";
import { F64, Rounding } from "../../ir/formats.ts";
import { doubleLoop } from "../../ir/generated.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, bigintOf, isPure, type Value } from "../../ir/ir.ts";
import { countUses, rewrite, valuesWhere } from "../../ir/rewrite.ts";

/** Kernels with no more operations than this keep them inline, where they run faster. */
const MOST_INLINE = 40;
const SHORTEST_RUN = 3;
/** With three operands a step, a cell's number fits the table's seven bits. */
const LONGEST_RUN = 40;
/** What the IR's widest type holds. */
const MOST_RESULTS = 4;

const isStep = ({ op, data }: Value): boolean =>
  op === "double" && ["add", "sub", "mul", "fma"].includes(data.operation) && data.rounding === Rounding.nearest;

/** A step negates its operands for free. */
const unsigned = (value: Value): Value =>
  value.op === "xor" && bigintOf(value.args[1]) === F64.sign ? value.args[0] : value;

/** The step as `a * b + c`. Each operand comes with whether it is negated. */
function asFma(graph: Graph, step: Value): (readonly [Value, boolean])[] {
  const [x, y, z] = step.args.map((operand) => [unsigned(operand), unsigned(operand) !== operand] as const);
  const operation = step.op === "double" && step.data.operation;
  if (operation === "fma") return [x, y, z];
  if (operation === "mul") return [x, y, [graph.constant("u64", F64.sign), false]];
  return [x, [graph.constant("u64", F64.one), false], [y[0], y[1] !== (operation === "sub")]];
}

/** Uses by id, where a step's use of a negation counts for what is negated. */
function countOperandUses(graph: Graph, steps: Value[]): Uint32Array {
  const uses = countUses(graph);
  for (const operand of steps.flatMap(({ args }) => args)) {
    if (unsigned(operand) !== operand && --uses[operand.id] > 0) uses[unsigned(operand).id]++;
  }
  return uses;
}

/** How many of the first steps make the longest run with few enough results, and which those results are. */
function longestRun(steps: Value[], uses: Uint32Array): { length: number; results: Value[] } {
  const usesLeft = new Map<Value, number>();
  let longest = { length: 0, results: [] as Value[] };
  for (const [at, step] of steps.slice(0, LONGEST_RUN).entries()) {
    for (const operand of step.args.map(unsigned)) {
      const left = (usesLeft.get(operand) ?? 0) - 1;
      if (left > 0) usesLeft.set(operand, left);
      else usesLeft.delete(operand);
    }
    usesLeft.set(step, uses[step.id]);
    if (usesLeft.size <= MOST_RESULTS) longest = { length: at + 1, results: [...usesLeft.keys()] };
  }
  return longest;
}

/** Gives every operand a cell. A step's result takes the cell of an operand that is then dead, if there is one. */
function tabulate(
  graph: Graph,
  run: Value[],
  results: Value[],
): { inputs: Value[]; table: DoubleStep[]; cells: Map<Value, number> } {
  const fmas = run.map((step) => asFma(graph, step));
  const inputs = [...new Set(fmas.flat().map(([operand]) => operand))].filter((operand) => !run.includes(operand));
  const lastUse = new Map(fmas.flatMap((operands, at) => operands.map(([operand]) => [operand, at] as const)));
  const cells = new Map(inputs.map((input, cell) => [input, cell]));
  let cellCount = inputs.length;
  const table = fmas.map((operands, at) => {
    const dead = operands.find(([operand]) => lastUse.get(operand) === at && !results.includes(operand));
    const target = (dead && cells.get(dead[0])) ?? cellCount++;
    cells.set(run[at], target);
    return { operands: operands.map(([operand, negated]) => ({ cell: cells.get(operand) ?? 0, negated })), target };
  });
  return { inputs, table, cells };
}

function emitRun(b: Builder, run: Value[], results: Value[]): void {
  const { inputs, table, cells } = tabulate(b.graph, run, results);
  const returned = results.length === 3 ? [...results, results[0]] : results;
  const resultCells = returned.map((result) => cells.get(result) ?? 0);
  const all = b.call(doubleLoop(run[0].id, inputs.length, table, resultCells), ...inputs);
  for (const step of run) {
    const at = results.indexOf(step);
    step.replacement = at < 0 ? b.u64(0) : b.pack(b.extract(all, 2 * at), b.extract(all, 2 * at + 1));
  }
}

function emitSteps(b: Builder, steps: Value[], uses: Uint32Array): void {
  for (let first = 0; first < steps.length; ) {
    const step = steps[first];
    const { length, results } = longestRun(steps.slice(first, first + LONGEST_RUN), uses);
    b.place = step.place;
    if (length >= SHORTEST_RUN) {
      emitRun(b, steps.slice(first, first + length), results);
      first += length;
    } else {
      // Its negations may be waiting for the whole run.
      step.args = step.args.map((arg) => (unsigned(arg) === arg ? arg : b.xor(unsigned(arg), F64.sign)));
      b.insert(step);
      first++;
    }
  }
}

/** Holds steps back, with the pure values made from them, until a step or an effect needs one of those values. */
function rollBlock(b: Builder, block: Block, uses: Uint32Array): void {
  const { values } = block;
  const [steps, waiting] = [new Set<Value>(), new Set<Value>()];
  const release = (): void => {
    emitSteps(b, [...steps], uses);
    for (const value of waiting) block.values.push(value);
    steps.clear();
    waiting.clear();
  };
  block.values = [];
  b.block = block;
  for (const value of values) {
    const isHeld = value.args.some((arg) => steps.has(arg) || waiting.has(arg));
    if (isStep(value)) {
      if (value.args.some((arg) => waiting.has(unsigned(arg)))) release();
      steps.add(value);
    } else if (isHeld && isPure(value.op)) {
      waiting.add(value);
    } else {
      if (isHeld) release();
      block.values.push(value);
    }
  }
  release();
}

/** Leaves dead values behind. */
export const rollDoubles = definePass({ name: "roll-doubles", needs: ["ssa"] }, (graph: Graph): void => {
  const steps = valuesWhere(graph, isStep);
  if (steps.length <= MOST_INLINE) return;
  const uses = countOperandUses(graph, steps);
  const b = new Builder(graph);
  for (const block of graph.blocks) rollBlock(b, block, uses);
  rewrite(graph, () => undefined);
});
