/**
 * Rewrites 64-bit integer operations over pairs of words. This is also the narrowing: a high word that nothing demands
 * is dead code, and one that ranges show to be zero folds away.
 */

import { Builder } from "../ir/builder.ts";
import { addPhi } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { bigintOf, numberOf, type Op, resolve, type Value } from "../ir/ir.ts";
import { windowIds } from "../ir/regions.ts";
import { countUses, rewrite, valuesWhere } from "../ir/rewrite.ts";

type Pair = readonly [lo: Value, hi: Value];

export const splitWide = definePass(
  { name: "split-wide", needs: ["ssa", "elementAccesses", "expandedDoubles"], leaves: ["wordArithmetic"] },
  (graph: Graph): void => {
    const productSums = findProductSums(graph);
    const halves = splitPhis(graph);
    rewrite(graph, (b, value) => {
      if (value.op === "zext") return b.pack(value.args[0], 0);
      if (value.op === "sext") return b.pack(value.args[0], b.sar(value.args[0], 31));
      // An offset may be negative until a later sum brings it back into the window.
      if (value.op === "window") return b.pack(value.args[0], b.add(b.sar(value.args[0], 31), windowIds[value.data]));
      const [x, y, z] = value.args;
      if (value.op === "select" && value.type === "u64") {
        return b.pack(b.select(x, b.lo(y), b.lo(z)), b.select(x, b.hi(y), b.hi(z)));
      }
      if (x?.type !== "u64") return undefined;
      const pairOf = (wide: Value): Pair => [b.lo(wide), b.hi(wide)];
      const [first, second, addend] = productSums.get(value)?.map((operand) => pairOf(resolve(operand))) ?? [];
      if (addend && first[0].max * second[0].max > 0xffffffff) return multiplyAdd(b, first, second, addend);
      if (value.op === "not") return b.pack(b.not(b.lo(x)), b.not(b.hi(x)));
      if (value.op === "shl" || value.op === "shr" || value.op === "sar")
        return b.pack(...shift(b, value.op, pairOf(x), y));
      return splitters[value.op]?.(b, pairOf(x), pairOf(y), value.op);
    });

    const b = new Builder(graph);
    for (const { lo, hi, args } of halves) {
      lo.block?.predecessors.forEach((source, index) => {
        b.block = source;
        lo.args.push(b.lo(resolve(args[index])));
        hi.args.push(b.hi(resolve(args[index])));
      });
    }
  },
);

/** Each sum that is the only use of a product, with the two factors and the addend. A shift is cheaper than either. */
function findProductSums(graph: Graph): Map<Value, Value[]> {
  const uses = countUses(graph);
  const isProduct = ({ op, args, id }: Value): boolean => op === "mul" && uses[id] === 1 && !isPowerOfTwo(args[1]);
  const found = new Map<Value, Value[]>();
  for (const sum of valuesWhere(graph, ({ op, type }) => op === "add" && type === "u64")) {
    const at = sum.args.findIndex((term) => isProduct(term) && term.block === sum.block);
    if (at >= 0) found.set(sum, [...sum.args[at].args, sum.args[1 - at]]);
  }
  return found;
}

function isPowerOfTwo(value: Value): boolean {
  const bits = bigintOf(value);
  return bits !== undefined && (bits & (bits - 1n)) === 0n;
}

const crossTerms = (b: Builder, x: Pair, y: Pair): Value => b.add(b.mul(x[0], y[1]), b.mul(x[1], y[0]));

/** The addend's carry comes free with the product's high word. */
function multiplyAdd(b: Builder, x: Pair, y: Pair, addend: Pair): Value {
  const high = b.add(b.call("mad_high", x[0], y[0], addend[0]), b.add(crossTerms(b, x, y), addend[1]));
  return b.pack(b.add(b.mul(x[0], y[0]), addend[0]), high);
}

/** The new phis get their arguments once everything else is split. */
function splitPhis(graph: Graph): { lo: Value; hi: Value; args: Value[] }[] {
  return graph.blocks.flatMap((block) => {
    const wide = block.phis.filter((phi) => phi.type === "u64");
    if (wide.length === 0) return [];
    block.phis = block.phis.filter((phi) => phi.type !== "u64");
    const body = block.values.splice(0);
    const halves = wide.map((phi) => {
      const [lo, hi] = [phi.name, `${phi.name}_hi`].map((name) => addPhi(graph, block, { type: "u32", name }, []));
      lo.lowZeros = phi.lowZeros;
      phi.replacement = new Builder(graph, block).pack(lo, hi);
      return { lo, hi, args: phi.args };
    });
    block.values = block.values.concat(body);
    return halves;
  });
}

type Splitter = (b: Builder, x: Pair, y: Pair, op: Op) => Value;

const bitwise: Splitter = (b, x, y, op) => b.pack(b.binary(op, x[0], y[0]), b.binary(op, x[1], y[1]));

const ordering: Splitter = (b, x, y, op) => {
  const isSigned = op === "slt" || op === "sle";
  const extend = ([lo, hi]: Pair): boolean => hi.op === "sar" && hi.args[0] === lo && numberOf(hi.args[1]) === 31;
  const fitsSigned = (pair: Pair): boolean => extend(pair) || (numberOf(pair[1]) === 0 && pair[0].max <= 0x7fffffff);
  if (fitsSigned(x) && fitsSigned(y)) return b.binary(op, x[0], y[0], "bool");
  const low = op === "ult" || op === "slt" ? b.ult(x[0], y[0]) : b.ule(x[0], y[0]);
  return b.select(b.eq(x[1], y[1]), low, isSigned ? b.slt(x[1], y[1]) : b.ult(x[1], y[1]));
};

const splitters: Partial<Record<Op, Splitter>> = {
  and: bitwise,
  or: bitwise,
  xor: bitwise,
  add: (b, x, y) => {
    const lo = b.add(x[0], y[0]);
    const carry = x[0].max + y[0].max <= 0xffffffff ? b.bool(false) : b.ult(lo, y[0]);
    return b.pack(lo, b.add(b.add(x[1], y[1]), b.select(carry, 1, 0)));
  },
  sub: (b, x, y) => b.pack(b.sub(x[0], y[0]), b.sub(b.sub(x[1], y[1]), b.select(b.ult(x[0], y[0]), 1, 0))),
  mul: (b, x, y) => {
    const factor = numberOf(y[0]);
    if (factor && numberOf(y[1]) === 0 && (factor & (factor - 1)) === 0) {
      return b.pack(...shift(b, "shl", x, b.u32(Math.log2(factor))));
    }
    return b.pack(b.mul(x[0], y[0]), b.add(b.binary("mulhi", x[0], y[0]), crossTerms(b, x, y)));
  },
  eq: (b, x, y) => b.and(b.eq(x[0], y[0]), b.eq(x[1], y[1])),
  ne: (b, x, y) => b.or(b.ne(x[0], y[0]), b.ne(x[1], y[1])),
  ult: ordering,
  ule: ordering,
  slt: ordering,
  sle: ordering,
};

function shift(b: Builder, op: "shl" | "shr" | "sar", [lo, hi]: Pair, amount: Value): Pair {
  const small = b.and(amount, 31);
  const isLarge = b.ne(b.and(amount, 32), 0);
  // Two steps, so that the bits that cross between the words are none when `small` is zero.
  const crossing = (word: Value, direction: "shl" | "shr"): Value =>
    b[direction](b[direction](word, 1), b.xor(small, 31));
  if (op === "shl") {
    const moved = b.shl(lo, small);
    return [b.select(isLarge, 0, moved), b.select(isLarge, moved, b.or(b.shl(hi, small), crossing(lo, "shr")))];
  }
  const moved = b[op](hi, small);
  const filler = op === "sar" ? b.sar(hi, 31) : 0;
  return [b.select(isLarge, moved, b.or(b.shr(lo, small), crossing(hi, "shl"))), b.select(isLarge, filler, moved)];
}
