import fc from "fast-check";
import { expect, test } from "vitest";
import { splitWide } from "../passes/split-wide.ts";
import { Builder } from "./builder.ts";
import { evaluate32, evaluate64 } from "./evaluate.ts";
import { Graph } from "./graph.ts";
import { type Op, resolve, type Value } from "./ir.ts";

type Tree = { input: number } | { constant: number } | { op: Op; left: Tree; right: Tree };

const edges = [0, 1, 2, 3, 4, 5, 16, 31, 32, 33, 63, 255, 0xfff0, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff];
const word = fc.oneof(fc.constantFrom(...edges), fc.nat(0xffffffff));
const treesOf = (ops: string[]) =>
  fc.letrec<{ tree: Tree }>((tie) => ({
    tree: fc.oneof({ maxDepth: 4 }, fc.record({ input: fc.nat(1) }), fc.record({ constant: word }), {
      weight: 4,
      arbitrary: fc.record({ op: fc.constantFrom(...(ops as Op[])), left: tie("tree"), right: tie("tree") }),
    }),
  })).tree;

const isComparison = (op: Op) => /^(?:eq|ne|[us]l[te])$/.test(op);

/** Runs folded 32-bit IR, and holds each value to the facts that were derived for it. */
function run(value: Value, inputs: readonly number[]): number {
  const [x, y, z] = value.args.map((arg) => run(resolve(arg), inputs));
  const special = {
    const: () => Number(value.data),
    word: () => inputs[(value.data as { offset: number }).offset],
    select: () => (x ? y : z),
    // The only function that splitting calls is `mad_high`.
    call: () => Number((BigInt(x) * BigInt(y) + BigInt(z)) >> 32n),
    not: () => (value.type === "bool" ? 1 - x : ~x),
  }[value.op as string];
  const result = Number(special ? special() : evaluate32[value.op]?.(x, y)) >>> 0;
  expect(result).toBeLessThanOrEqual(value.max);
  expect(result).toBeGreaterThanOrEqual(value.min);
  expect(result % 2 ** value.lowZeros).toBe(0);
  return result;
}

test("folding keeps the meaning of 32-bit expressions", () => {
  fc.assert(
    fc.property(treesOf(Object.keys(evaluate32)), word, word, (tree, ...inputs) => {
      const b = new Builder(new Graph());
      const build = (node: Tree): [Value, number] => {
        if ("input" in node) return [b.graph.word({ kind: "argument", offset: node.input }), inputs[node.input]];
        if ("constant" in node) return [b.u32(node.constant), node.constant];
        const [[left, x], [right, y]] = [build(node.left), build(node.right)];
        const value = isComparison(node.op)
          ? b.select(b.binary(node.op, left, right, "bool"), 1, 0)
          : b.binary(node.op, left, right);
        return [value, Number(evaluate32[node.op]?.(x, y)) >>> 0];
      };
      const [value, expected] = build(tree);
      expect(run(value, inputs)).toBe(expected);
    }),
    { numRuns: 4000, seed: 1 },
  );
});

test("splitting keeps the meaning of 64-bit expressions", () => {
  fc.assert(
    fc.property(treesOf(Object.keys(evaluate64)), word, word, (tree, ...inputs) => {
      const b = new Builder(new Graph());
      const build = (node: Tree): [Value, bigint] => {
        if ("constant" in node) return [b.u64(node.constant), BigInt(node.constant)];
        if ("input" in node) {
          const input = b.graph.word({ kind: "argument", offset: node.input });
          return node.input
            ? [b.sext(input), BigInt.asUintN(64, BigInt(inputs[1] | 0))]
            : [b.zext(input), BigInt(inputs[0])];
        }
        const [[left, x], [right, y]] = [build(node.left), build(node.right)];
        const value = isComparison(node.op)
          ? b.select(b.binary(node.op, left, right, "bool"), b.u64(1), 0)
          : b.binary(node.op, left, /^s(?:hl|hr|ar)$/.test(node.op) ? b.lo(right) : right);
        return [value, BigInt.asUintN(64, BigInt(evaluate64[node.op]?.(x, y) ?? 0))];
      };
      const [value, expected] = build(tree);
      const halves = [b.lo(value), b.hi(value)];
      splitWide(b.graph);
      const [lo, hi] = halves.map((half) => BigInt(run(resolve(half), inputs)));
      expect((hi << 32n) | lo).toBe(expected);
    }),
    { numRuns: 1500, seed: 1 },
  );
});
