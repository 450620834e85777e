/** What a shader compiler may find out about values that the IR does not fold, once it has unrolled and inlined. */

import { F32 } from "../ir/formats.ts";
import type { Graph } from "../ir/graph.ts";
import { isPure, numberOf, type Op, type Value } from "../ir/ir.ts";
import { forEachValue } from "../ir/rewrite.ts";
import { haveSameData } from "../ir/sharing.ts";
import type { ForwardedStores } from "./forwarding.ts";

const moves: ReadonlySet<Op> = new Set<Op>(["phi", "select", "asFloat", "asBits", "fneg", "fabs"]);

/** Passes one of its operands on, changing at most its sign. */
export const isMove = ({ op }: Value): boolean => moves.has(op);

/** The positions of the operands that a move may pass on. */
export const movedOperands = ({ op, args }: Value): number[] => [...args.keys()].slice(op === "select" ? 1 : 0);

/** Computes with the device's floats, and so is open to the shader compiler's algebra. */
export const isFloatOperation = (value: Value): boolean =>
  isPure(value.op) && !isMove(value) && value.args.some(({ type }) => type === "f32");

/**
 * Tells whether a value may be a constant on some path, or in some round of a loop. The result of a float operation
 * counts as unknown, so the caller must see to it that one of its operands is.
 */
export function findKnowable(graph: Graph, forwarded: ForwardedStores): (value: Value) => boolean {
  const found = new Uint8Array(graph.valueCount);
  const isKnowable = (value: Value): boolean => value.op === "const" || found[value.id] === 1;
  let storesKnowable = false;
  const follows = (value: Value): boolean => {
    const { op, args } = value;
    if (isMove(value)) return args.some((arg, at) => (at > 0 || op !== "select") && isKnowable(arg));
    if (forwarded.get(value)?.some((store) => isKnowable(store.args[1]))) return true;
    // A small local array becomes registers.
    if (value.op === "load") return storesKnowable && value.data.regions?.[0].kind === "local";
    if (op === "collective") return args.length > 1 && isKnowable(args[1]);
    if (!isPure(op) || isFloatOperation(value)) return false;
    const mayBeZero = (arg: Value): boolean => arg.op !== "const" && isKnowable(arg);
    return args.every(isKnowable) || ((op === "mul" || op === "and") && args.some(mayBeZero));
  };
  for (let changed = true; changed; ) {
    changed = false;
    forEachValue(graph, (value) => {
      if (found[value.id]) return;
      const isLocalStore = value.op === "store" && value.data.regions?.[0].kind === "local";
      if (isLocalStore ? !isKnowable(value.args[1]) : !follows(value)) return;
      storesKnowable ||= isLocalStore;
      found[value.id] = 1;
      changed = true;
    });
  }
  return isKnowable;
}

/** How many pairs of values one question may compare. */
const COMPARISONS = 64;

const commuting: ReadonlySet<Op> = new Set<Op>(["fadd", "fmul", "fma", "add", "mul"]);

/** What the value is, but for its sign, if it only multiplies or divides by one or minus one. */
export function unscaledOperand({ op, args }: Value): Value | undefined {
  const isUnit = (value: Value): boolean => ((numberOf(value) ?? 0) & 0x7fffffff) === Number(F32.one);
  if ((op === "fmul" || op === "fdiv") && isUnit(args[1])) return args[0];
  return op === "fmul" && isUnit(args[0]) ? args[1] : undefined;
}

/** Whether a shader compiler may prove two values equal, but for their sign, on some path. */
export function mayCoincide(
  first: Value,
  second: Value,
  isKnowable: (value: Value) => boolean,
  forwarded: ForwardedStores,
): boolean {
  let budget = COMPARISONS;
  const vanishes = (value: Value): boolean => value.op !== "const" && isKnowable(value);
  const reducesTo = (value: Value, other: Value): boolean => {
    if (isMove(value) && value.op !== "phi") return movedOperands(value).some((at) => alike(value.args[at], other));
    if (value.op === "phi") return value.args.includes(other);
    if (value.op === "load") return forwarded.get(value)?.some((store) => alike(store.args[1], other)) ?? false;
    const unscaled = unscaledOperand(value);
    if (unscaled) return alike(unscaled, other);
    return value.op === "add" && value.args.some((arg, at) => vanishes(arg) && alike(value.args[1 - at], other));
  };
  const alike = (x: Value, y: Value): boolean => {
    if (x === y) return true;
    if (budget-- <= 0 || (x.op === "const" && y.op === "const")) return false;
    if (isKnowable(x) && isKnowable(y)) return true;
    if (x.op === "phi" && y.op === "phi") return x.args.some((arg) => y.args.includes(arg));
    if (reducesTo(x, y) || reducesTo(y, x)) return true;
    if (x.op !== y.op || x.args.length === 0 || x.args.length !== y.args.length) return false;
    const isSameKind =
      x.op === "load" && y.op === "load"
        ? x.data.regions?.[0] === y.data.regions?.[0]
        : isPure(x.op) && haveSameData(x, y);
    const matches = (args: readonly Value[]): boolean => x.args.every((arg, at) => alike(arg, args[at]));
    const [left, right, ...rest] = y.args;
    return isSameKind && (matches(y.args) || (commuting.has(y.op) && matches([right, left, ...rest])));
  };
  return alike(first, second);
}
