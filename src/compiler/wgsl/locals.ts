/** Decides how each value of `main` is held: written out in its one use, bound by `let`, or kept in a `var`. */
import { isPure, type Value, type Variable } from "../ir/ir.ts";
import { armsOf, operandsOf, type Statement } from "../ir/tree.ts";

/** Longer expressions are hard to read. */
const MAX_INLINED_OPERATIONS = 5;
/** Moving a value further would undo the order of the PTX, which keeps few values alive at once. */
const MAX_INLINED_DISTANCE = 12;

interface Scope {
  readonly list: readonly Statement[];
  readonly parent: Scope | undefined;
  readonly depth: number;
}

function enclosing(a: Scope, b: Scope): Scope {
  let [x, y] = [a, b];
  while (x !== y) {
    if (x.depth >= y.depth) x = x.parent as Scope;
    else y = y.parent as Scope;
  }
  return x;
}

export class Locals {
  readonly inlined = new Set<Value>();
  readonly mutable = new Set<Value | Variable>();
  /** The `var`s to declare at the start of each list. */
  readonly declarations = new Map<readonly Statement[], (Value | Variable)[]>();
  readonly #useCounts = new Map<Value, number>();
  readonly #homes = new Map<Value | Variable, Scope>();

  constructor(body: readonly Statement[]) {
    this.#countUses(body);
    this.#chooseInlined(body);
    const root = { list: body, parent: undefined, depth: 0 };
    this.#findHomes(root, root);
    for (const item of this.mutable) {
      const { list } = this.#homes.get(item) as Scope;
      if (!this.declarations.get(list)?.push(item)) this.declarations.set(list, [item]);
    }
  }

  isUsed(value: Value): boolean {
    return this.#useCounts.has(value);
  }

  /** Visits the named values that an expression mentions. */
  forEachMention(value: Value, visit: (named: Value) => void): void {
    if (value.block && !this.inlined.has(value)) visit(value);
    else for (const arg of value.args) this.forEachMention(arg, visit);
  }

  #countUses(list: readonly Statement[]): void {
    for (const statement of list) {
      for (const operand of operandsOf(statement)) {
        this.forEachMention(operand, (value) => this.#useCounts.set(value, (this.#useCounts.get(value) ?? 0) + 1));
      }
      for (const arm of armsOf(statement)) this.#countUses(arm);
    }
  }

  /** A pure value moves down to its only use, but never past anything that could assign a phi that it reads. */
  #chooseInlined(list: readonly Statement[]): void {
    const movable = new Map<Value, { size: number; position: number }>();
    for (const [position, statement] of list.entries()) {
      let size = 1;
      for (const operand of operandsOf(statement)) {
        const own = movable.get(operand);
        if (!own || size + own.size > MAX_INLINED_OPERATIONS || position - own.position > MAX_INLINED_DISTANCE)
          continue;
        this.inlined.add(operand);
        size += own.size;
      }
      if (statement.kind !== "value") movable.clear();
      else if (isPure(statement.value.op) && this.#useCounts.get(statement.value) === 1)
        movable.set(statement.value, { size, position });
      for (const arm of armsOf(statement)) this.#chooseInlined(arm);
    }
  }

  /** Visits what a statement names, not counting its arms. A variable is `lasting` if it outlives an iteration. */
  forEachItem(statement: Statement, visit: (item: Value | Variable, lasting?: boolean) => void): void {
    const visitVariables = (value: Value): void => {
      // Only flags, whose reads and writes are in no block, are sure to be set again before each use in a loop.
      if (value.op === "read" || value.op === "write") visit(value.data, value.block !== undefined);
      for (const arg of value.args) if (!arg.block) visitVariables(arg);
    };
    if (statement.kind === "value" && this.inlined.has(statement.value)) return;
    for (const operand of operandsOf(statement)) {
      this.forEachMention(operand, visit);
      if (!operand.block) visitVariables(operand);
    }
    if (statement.kind === "value") {
      visit(statement.value);
      visitVariables(statement.value);
    }
    if (statement.kind === "copy") for (const [phi] of statement.moves) visit(phi);
  }

  #findHomes(scope: Scope, root: Scope): void {
    const mention = (item: Value | Variable, lasting = false): void => {
      const home = this.#homes.get(item);
      const common = lasting ? root : home ? enclosing(home, scope) : scope;
      this.#homes.set(item, common);
      if (!("op" in item) || item.op === "phi" || (home && common !== home)) this.mutable.add(item);
    };
    for (const statement of scope.list) {
      this.forEachItem(statement, mention);
      for (const list of armsOf(statement)) this.#findHomes({ list, parent: scope, depth: scope.depth + 1 }, root);
    }
  }
}
