/**
 * NVIDIA's driver 580.178 fuses two signed maxima, or minima, into one instruction on Hopper, and drops a negation of
 * the inner one's operand: `max(abs(a), b)` comes out as `max(a, b)`. So such an operand is hidden from it.
 */
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { numberOf, type Value } from "../../ir/ir.ts";
import { forEachValue, rewrite } from "../../ir/rewrite.ts";

const subtracts = ({ op, args }: Value): boolean =>
  op === "sub" || op === "not" || (op === "mul" && numberOf(args[1]) === 0xffffffff);

/** What a driver may find to be a negation, once it has unrolled a loop and knows the other operand. */
const mayBeNegation = (value: Value): boolean =>
  subtracts(value) ||
  ((value.op === "add" || value.op === "phi" || value.op === "select") && value.args.some(subtracts));

/** Comes after the last folding that could bring two of them together. */
export const hideNegations = definePass(
  { name: "hide-negations", needs: ["ssa", "wordArithmetic"] },
  (graph: Graph): void => {
    const inner = new Set<Value>();
    forEachValue(graph, (user) => {
      for (const value of user.args) {
        const isNested = (value.op === "smin" || value.op === "smax") && (user.op === value.op || user.op === "phi");
        if (isNested && value.args.some(mayBeNegation)) inner.add(value);
      }
    });
    if (inner.size === 0) return;
    const zero = graph.word({ kind: "zero" });
    rewrite(graph, (b, value) => {
      if (inner.has(value)) value.args = value.args.map((arg) => (mayBeNegation(arg) ? b.xor(arg, zero) : arg));
      return undefined;
    });
  },
);
