/**
 * Shader compilers treat floats as real numbers: they cancel `(x + c) - c`, and drop Kahan's correction. This pass
 * hides from them just the values whose rounding the code depends on.
 */

import { hide } from "../../idioms/singles.ts";
import { floatOf } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { numberOf, type Op, type Value } from "../../ir/ir.ts";
import { forEachValue, hasValue, rewrite } from "../../ir/rewrite.ts";

const sums: ReadonlySet<Op> = new Set<Op>(["fadd", "fsub", "fma"]);
const arithmetic: ReadonlySet<Op> = new Set<Op>([...sums, "fmul", "fdiv"]);
const comparisons: ReadonlySet<Op> = new Set<Op>(["feq", "flt", "fle"]);

/** The longest chain in Knuth's two-sum has three links. */
const TERM_DEPTH = 3;
const ANY_CONSTANT = 1;
const LEAST_NORMAL = 2 ** -126;

const isMark = (value: Value): boolean => value.op === "rounded";
const isWrapper = (value: Value): boolean => value.op === "fneg" || isMark(value);
const bare = (value: Value): Value => (isWrapper(value) ? bare(value.args[0]) : value);
const constantOf = (value: Value): number | undefined =>
  value.op === "const" ? floatOf(Number(value.data)) : undefined;

function signOf(value: Value): number {
  if (isWrapper(value)) return (value.op === "fneg" ? -1 : 1) * signOf(value.args[0]);
  return (constantOf(value) ?? 0) < 0 ? -1 : 1;
}

/** A positive number that tells values apart but for their sign. */
function keyOf(value: Value): number {
  const bits = numberOf(value);
  return bits === undefined ? 2 * value.id + 2 : 2 * ((bits & 0x7fffffff) % 0x1ffffff) + 3;
}

function productTerm([x, y]: Value[]): number {
  const [first, second] = [keyOf(bare(x)), keyOf(bare(y))];
  return signOf(x) * signOf(y) * (Math.min(first, second) * 2 ** 26 + Math.max(first, second));
}

/** What a value is the sum of, at every depth. A term and its negation are opposite numbers. */
function termsOf(value: Value, outerSign: number, depth = TERM_DEPTH, terms: number[] = []): number[] {
  const sign = outerSign * signOf(value);
  const inner = bare(value);
  const { op, args } = inner;
  terms.push(sign * keyOf(inner));
  if (constantOf(inner)) terms.push(sign * ANY_CONSTANT);
  if (op === "fmul" || op === "fma") terms.push(sign * productTerm(args));
  if (depth === 0 || !sums.has(op)) return terms;
  if (op !== "fma") termsOf(args[0], sign, depth - 1, terms);
  return termsOf(args[args.length - 1], op === "fsub" ? -sign : sign, depth - 1, terms);
}

/** Adds the operands of `x + sign * y` to `hidden` if algebra could cancel part of one against the other. */
function markCancelling(x: Value, y: Value, sign: number, isSum: boolean, hidden: Set<Value>): void {
  const left = termsOf(x, 1);
  if (termsOf(y, sign).some((term) => left.includes(-term) && (isSum || Math.abs(term) !== ANY_CONSTANT))) {
    hidden.add(bare(x)).add(bare(y));
  }
}

function markSum(value: Value, hidden: Set<Value>): void {
  const { op, args } = value;
  if (op === "fma") {
    if (termsOf(args[2], 1).includes(-productTerm(args))) hidden.add(bare(args[2]));
    // The remainder of a division, `x - d * (x * r)`, which is not `x * (1 - d * r)`.
    for (const factor of args.slice(0, 2).map(bare)) {
      if (factor.op === "fmul" && factor.args.map(bare).includes(bare(args[2]))) hidden.add(factor);
    }
    return;
  }
  const sign = op === "fadd" ? 1 : -1;
  markCancelling(args[0], args[1], sign, sums.has(op), hidden);
  // Once a loop is unrolled, two values that it carries are the ones that the round before made.
  const [x, y] = args.map(bare);
  if (x.op !== "phi" || y.op !== "phi" || x.block !== y.block) return;
  const carriedSign = sign * signOf(args[0]) * signOf(args[1]);
  for (const [at, carried] of x.args.entries()) markCancelling(carried, y.args[at], carriedSign, false, hidden);
}

const isConstant = (value: Value): boolean => value.op === "const";
const scalesExactly = (value: Value): boolean => ((numberOf(value) ?? 1) & 0x7fffff) === 0;

/** Whether a constant would round, or leave the range, if a compiler multiplied it into what `factor` is made of. */
function wouldMerge(factor: Value, scale: Value, user: Value): boolean {
  if (factor.op !== "fmul")
    return sums.has(factor.op) && isConstant(factor.args.at(-1) ?? factor) && !scalesExactly(scale);
  const inner = factor.args.find(isConstant);
  // The maths library reduces an argument with `fma`, and the argument must be the same number in every step.
  if (!inner) return user.op === "fma" && !scalesExactly(scale);
  const joint = Math.abs((constantOf(inner) ?? 1) * (constantOf(scale) ?? 1));
  return joint < LEAST_NORMAL || joint > 1 / LEAST_NORMAL || !(scalesExactly(inner) || scalesExactly(scale));
}

function markFactor(factor: Value, other: Value, user: Value, hidden: Set<Value>): void {
  if (factor.op === "fdiv" && bare(factor.args[1]) === other) hidden.add(factor);
  if (!isConstant(other)) return;
  if (wouldMerge(factor, other, user)) hidden.add(factor);
  // The pieces of one long constant, taken one after another, must not be added up first.
  const before = user.args[2];
  const pieces = before?.op === "fma" ? before.args.slice(0, 2).map(bare) : [];
  if (pieces.includes(factor) && pieces.some(isConstant)) hidden.add(before);
}

/** A product that PTX rounds by itself must not be fused into the sum that uses it. */
function markUnfused(operand: Value, hidden: Set<Value>): void {
  if (isMark(operand)) hidden.add(bare(operand));
  else if (operand.op === "fneg") markUnfused(operand.args[0], hidden);
}

function findHidden(graph: Graph): Set<Value> {
  const hidden = new Set<Value>();
  forEachValue(graph, (value) => {
    const { op, args } = value;
    if (sums.has(op) || comparisons.has(op)) markSum(value, hidden);
    if (op === "fadd" || op === "fsub") for (const arg of args) markUnfused(arg, hidden);
    if (op !== "fmul" && op !== "fma") return;
    markFactor(bare(args[0]), bare(args[1]), value, hidden);
    markFactor(bare(args[1]), bare(args[0]), value, hidden);
  });
  return hidden;
}

/** Later passes must not look through an exclusive or with the run-time zero. */
export const keepRounding = definePass(
  { name: "keep-rounding", needs: ["ssa", "expandedHalves"], leaves: ["keptRounding"] },
  (graph: Graph): void => {
    const hidden = findHidden(graph);
    if (hidden.size === 0 && !hasValue(graph, ({ op }) => op === "rounded")) return;
    rewrite(graph, (b, value) => {
      const { op, args } = value;
      if (isMark(value)) return args[0];
      return arithmetic.has(op) && hidden.has(value) ? hide(b, b.float(op, ...args)) : undefined;
    });
  },
);
