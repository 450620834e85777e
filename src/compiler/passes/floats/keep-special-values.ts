/**
 * Shader compilers reason as though there were no NaN, no infinity and only one zero: `x * 0` is 0, `x - x` is 0 and
 * `exp2(log2(x))` is `x`. The hardware itself follows IEEE 754, so this pass hides from them whatever such a rule needs
 * to see: a special constant, equal operands, or a function next to its inverse.
 */

import { type ForwardedStores, findForwardedStores } from "../../analysis/forwarding.ts";
import {
  findKnowable,
  isFloatOperation,
  isMove,
  mayCoincide,
  movedOperands,
  unscaledOperand,
} from "../../analysis/knowable.ts";
import { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { type Block, calls, numberOf, type Value } from "../../ir/ir.ts";
import { forEachValue, hasValue, rewrite, valuesWhere } from "../../ir/rewrite.ts";

const SIGN = 0x80000000;

/** Zero, denormal, infinite or NaN. */
function isSpecial(constant: Value): boolean {
  const exponent = ((numberOf(constant) ?? 0) >>> 23) & 0xff;
  return exponent === 0 || exponent === 0xff;
}

const isSum = ({ op }: Value): boolean => op === "fadd" || op === "fsub" || op === "fma";
/** `-(a - b)` would become `b - a`, whose zero has the other sign. */
const negatesSum = ({ op, args }: Value): boolean => op === "fneg" && isSum(args[0]);
const isQuotient = (value: Value): boolean =>
  value.op === "fdiv" || calls(value, intrinsics.f32_div, intrinsics.f32_div_refined);
const isInvertible = (value: Value): boolean =>
  value.op === "fdiv" ||
  calls(
    value,
    intrinsics.f32_div,
    intrinsics.sqrt,
    intrinsics.inverseSqrt,
    intrinsics.exp2,
    intrinsics.log2,
    intrinsics.f32_exp2,
    intrinsics.f32_log2,
  );

/** Adds a multiple of the run-time zero. An exclusive or could cancel against one that `keepRounding` made. */
function disguise(b: Builder, value: Value, shift: number): Value {
  const bits = b.add(b.asBits(value), b.shl(b.graph.word({ kind: "zero" }), shift));
  return value.type === "f32" ? b.asFloat(bits) : bits;
}

class Operands {
  readonly #positions = new Map<Value, Set<number>>();

  add(user: Value, at: number): void {
    this.#positions.set(user, (this.#positions.get(user) ?? new Set()).add(at));
  }

  get isEmpty(): boolean {
    return this.#positions.size === 0;
  }

  has(user: Value, at: number): boolean {
    return this.#positions.get(user)?.has(at) ?? false;
  }
}

const isWordOutsideLocal = ({ op, data }: Value): boolean =>
  (op === "load" || op === "store") && data.bytes === 4 && data.regions?.[0].kind !== "local";

const passesThroughMemory = (load: Value, forwarded: ForwardedStores): boolean =>
  isWordOutsideLocal(load) && forwarded.get(load)?.every(isWordOutsideLocal) === true;

/** The operands to hide so that no float operation has one that a compiler knows to be special, or knows all of. */
function findKnownOperands(graph: Graph, forwarded: ForwardedStores): Operands {
  const isKnowable = findKnowable(graph, forwarded);
  const hidden = new Operands();
  const visited = [new Set<Value>(), new Set<Value>()];
  const work: [user: Value, at: number, evenOrdinary: boolean][] = [];
  for (const operation of valuesWhere(graph, isFloatOperation)) {
    const { args } = operation;
    // Constant bounds would be taken for a clamp, which treats NaN in its own way.
    const isBound = calls(operation, intrinsics.f32_min, intrinsics.f32_max);
    const first = args.every(isKnowable) ? args.findIndex(({ type }) => type === "f32") : -1;
    for (const [at, { type }] of args.entries())
      if (type === "f32") work.push([operation, at, isBound || at === first]);
  }
  for (const sign of valuesWhere(graph, ({ op }) => op === "fabs" || op === "fneg")) work.push([sign, 0, false]);
  for (const [user, at, evenOrdinary] of work) {
    const value = user.args[at];
    if (!isKnowable(value) || visited[Number(evenOrdinary)].has(value)) continue;
    if (isMove(value)) {
      visited[Number(evenOrdinary)].add(value);
      for (const position of movedOperands(value)) work.push([value, position, evenOrdinary]);
    } else if (passesThroughMemory(value, forwarded)) {
      // Hidden where it is stored, it costs nothing in a loop that loads it.
      visited[Number(evenOrdinary)].add(value);
      for (const store of forwarded.get(value) ?? []) work.push([store, 1, evenOrdinary]);
    } else if (value.op !== "const" || evenOrdinary || isSpecial(value)) {
      hidden.add(user, at);
    }
  }
  return hidden;
}

function hideKnownOperands(graph: Graph, forwarded: ForwardedStores): void {
  const hidden = findKnownOperands(graph, forwarded);
  if (hidden.isEmpty) return;
  const b = new Builder(graph);
  for (const phi of graph.blocks.flatMap((block) => block.phis)) {
    for (const [at, source] of (phi.block as Block).predecessors.entries()) {
      b.block = source;
      if (hidden.has(phi, at)) phi.args[at] = disguise(b, phi.args[at], 1);
    }
  }
  const disguises = new Map<Value, Value>();
  // Equal constants stay one value, so that the search for equal operands finds them.
  const disguiseOnce = (builder: Builder, value: Value): Value => {
    const known = disguises.get(value);
    if (known?.block === builder.block) return known;
    disguises.set(value, disguise(builder, value, 1));
    return disguises.get(value) as Value;
  };
  rewrite(graph, (builder, value) => {
    value.args = value.args.map((arg, at) => (hidden.has(value, at) ? disguiseOnce(builder, arg) : arg));
    return undefined;
  });
}

/** Looks through the scalings by which `powf` and `expf` go from one base to another. */
function isScaledResultOf(value: Value, test: (source: Value) => boolean, depth = 3): boolean {
  const scales = value.op === "fmul" || (isMove(value) && value.op !== "phi");
  return test(value) || (scales && depth > 0 && value.args.some((arg) => isScaledResultOf(arg, test, depth - 1)));
}

const followsRoot = (value: Value, depth = 3): boolean =>
  calls(value, intrinsics.sqrt, intrinsics.inverseSqrt) ||
  (depth > 0 && value.type === "f32" && value.args.some((arg) => followsRoot(arg, depth - 1)));

const isNeverMinusZero = ({ op, args: [x, y] }: Value, depth = 3): boolean =>
  op === "fadd"
    ? depth > 0 && [x, y].some((term) => isNeverMinusZero(term, depth - 1))
    : (op === "fma" || op === "fmul") && x === y;

/** The squares of roots that are only multiplied by the root again, as in an inverse cube, which brings its NaN back. */
function findCubedSquares(graph: Graph): Set<Value> {
  const squares = valuesWhere(
    graph,
    ({ op, args: [x, y] }) => op === "fmul" && x === y && calls(x, intrinsics.inverseSqrt),
  );
  const cubed = new Set(squares.filter(({ args: [root] }) => isNeverMinusZero(root.args[0])));
  if (cubed.size === 0) return cubed;
  forEachValue(graph, ({ op, args }) => {
    for (const [at, square] of args.entries()) {
      const [root, other] = [square.args[0], args[1 - at]];
      const cubes =
        op === "fmul" && (other === root || (other.op === "fmul" && other !== square && other.args.includes(root)));
      if (!cubes) cubed.delete(square);
    }
  });
  return cubed;
}

const mayNegate = (value: Value): boolean => value.op === "fneg" || unscaledOperand(value) !== undefined;

/** Where the second product of `a * b + a * c` has `a`, or -1. As `a * (b + c)`, an infinite `a` would give no NaN. */
function commonFactorAt({ op, args: [x, y] }: Value): number {
  if ((op !== "fadd" && op !== "fsub") || x.op !== "fmul" || y.op !== "fmul" || x === y) return -1;
  // A positive constant changes no sign, and makes no NaN.
  return y.args.findIndex((factor) => (numberOf(factor) ?? SIGN) >= SIGN && x.args.includes(factor));
}

function hideIdentities(graph: Graph, forwarded: ForwardedStores): void {
  const isKnowable = findKnowable(graph, forwarded);
  const hidden = new Operands();
  const cubed = findCubedSquares(graph);
  for (const operation of valuesWhere(graph, isFloatOperation)) {
    const { op, args } = operation;
    const [x, y] = args;
    const cancels = op === "fsub" || (op === "fadd" && args.some(mayNegate)) || isQuotient(operation);
    const compares = op === "feq" || op === "flt" || op === "fle";
    // A square hides a root's NaN.
    const squaresRoot = (op === "fmul" || op === "fma") && x === y && isInvertible(x) && !cubed.has(operation);
    if (squaresRoot || ((cancels || compares) && mayCoincide(x, y, isKnowable, forwarded))) hidden.add(operation, 1);
    const common = commonFactorAt(operation);
    if (common >= 0) hidden.add(y, common);
    const last = args.length - 1;
    if (isInvertible(operation) && isScaledResultOf(args[last], isInvertible)) hidden.add(operation, last);
  }
  // A root is taken to be positive, but that of -0 is not.
  for (const size of valuesWhere(graph, ({ op, args }) => op === "fabs" && followsRoot(args[0]))) hidden.add(size, 0);
  if (hidden.isEmpty && !hasValue(graph, negatesSum)) return;
  rewrite(graph, (b, value) => {
    if (negatesSum(value)) return b.asFloat(b.xor(b.asBits(value.args[0]), b.add(graph.word({ kind: "zero" }), SIGN)));
    value.args = value.args.map((arg, at) => (hidden.has(value, at) ? disguise(b, arg, 2) : arg));
    return undefined;
  });
}

export const keepSpecialValues = definePass(
  { name: "keep-special-values", needs: ["ssa", "resolvedAddresses", "keptRounding"] },
  (graph: Graph): void => {
    if (!hasValue(graph, ({ type }) => type === "f32")) return;
    const forwarded = findForwardedStores(graph);
    hideKnownOperands(graph, forwarded);
    hideIdentities(graph, forwarded);
  },
);
