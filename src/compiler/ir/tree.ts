/**
 * Structured control flow, as WGSL has it. A value that is in no block is an expression, written out wherever it is
 * used. There is no `continue` and no `return`, and a `break` is never inside a `switch` of its loop.
 */

import type { Place } from "../plan.ts";
import type { Graph } from "./graph.ts";
import type { Op, Value, Variable } from "./ir.ts";

/** Numbers a loop's iterations from zero. The body breaks out before it reaches the limit. */
export interface Counter {
  /** A `turn`, which the body may use. */
  readonly turn: Value;
  readonly limit: number;
}

export type Statement =
  | { readonly kind: "value"; readonly value: Value }
  /** Assigns the phis of an edge's target, all at once. */
  | { readonly kind: "copy"; readonly moves: readonly (readonly [phi: Value, source: Value])[] }
  | {
      readonly kind: "if";
      readonly condition: Value;
      readonly arms: [Statement[], Statement[]];
      readonly place?: Place;
    }
  /** The last arm is the default. */
  | {
      readonly kind: "switch";
      readonly condition: Value;
      readonly cases: number[][];
      readonly arms: Statement[][];
      readonly place?: Place;
    }
  | { readonly kind: "loop"; readonly arms: [Statement[]]; readonly counter?: Counter; readonly place?: Place }
  | { readonly kind: "break" };

export const armsOf = (statement: Statement): readonly Statement[][] => ("arms" in statement ? statement.arms : []);

/** A copy of the statement with other arms. */
export const withArms = (statement: Statement, change: (arm: Statement[]) => Statement[]): Statement =>
  "arms" in statement ? ({ ...statement, arms: statement.arms.map((arm) => change(arm)) } as Statement) : statement;

/** The values that it reads, not counting its arms'. */
export function operandsOf(statement: Statement): readonly Value[] {
  if (statement.kind === "value") return statement.value.args;
  if (statement.kind === "copy") return statement.moves.map(([, source]) => source);
  return "condition" in statement ? [statement.condition] : [];
}

const isBarrier = ({ op }: Value): boolean => op === "barrier" || op === "exchangeBarrier" || op === "voteResult";

const barrierCache = new WeakMap<Statement, boolean>();

export function holdsBarrier(statement: Statement): boolean {
  if (statement.kind === "value") return isBarrier(statement.value);
  const holds = barrierCache.get(statement) ?? armsOf(statement).some((arm) => arm.some(holdsBarrier));
  barrierCache.set(statement, holds);
  return holds;
}

/** Whether it can break out of the loop around it. */
export const mayBreak = (statement: Statement): boolean =>
  statement.kind === "break" || (statement.kind === "if" && statement.arms.some((arm) => arm.some(mayBreak)));

export const when = (condition: Value, body: Statement[]): Statement => ({ kind: "if", condition, arms: [body, []] });

/** Builds the expressions and statements over `bool` variables that stand in for jumps. */
export class Flags {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  create(name: string): Variable {
    return { name, type: "bool" };
  }

  test(flag: Variable): Value {
    return this.#graph.create("read", "bool", [], flag);
  }

  logic(op: Op, ...args: Value[]): Value {
    return this.#graph.create(op, "bool", args, undefined);
  }

  both(first: Value | undefined, second: Value): Value {
    return first ? this.logic("and", first, second) : second;
  }

  set(flag: Variable, to: Value | boolean): Statement {
    const value = typeof to === "boolean" ? this.#graph.constant("bool", Number(to)) : to;
    return { kind: "value", value: this.#graph.create("write", "void", [value], flag) };
  }
}
