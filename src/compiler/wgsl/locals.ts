/** Decides how each value of `main` is held: written out in its one use, bound by `let`, or kept in a `var`. */
import { isPure, type Value, type Variable } from "../ir/ir.ts";
import { armsOf, type Statement } from "../structure/tree.ts";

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

function operandsOf(statement: Statement): readonly Value[] {
  if (statement.kind === "value") return statement.value.args;
  if (statement.kind === "copy") return statement.moves.map(([, source]) => source);
  return "condition" in statement ? [statement.condition] : [];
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

  #findHomes(scope: Scope, root: Scope): void {
    const mention = (item: Value | Variable, at = scope): void => {
      const home = this.#homes.get(item);
      const common = home ? enclosing(home, at) : at;
      this.#homes.set(item, common);
      if (home && common !== home) this.mutable.add(item);
    };
    const mentionVariables = (value: Value): void => {
      if (value.op === "read" || value.op === "write") {
        this.mutable.add(value.data);
        // Only flags are sure to be set again before each use in a loop.
        mention(value.data, value.block ? root : scope);
      }
      for (const arg of value.args) if (!arg.block) mentionVariables(arg);
    };
    for (const statement of scope.list) {
      if (statement.kind === "value" && this.inlined.has(statement.value)) continue;
      for (const operand of operandsOf(statement)) {
        this.forEachMention(operand, mention);
        if (!operand.block) mentionVariables(operand);
      }
      if (statement.kind === "value") {
        mention(statement.value);
        mentionVariables(statement.value);
      }
      for (const [phi] of statement.kind === "copy" ? statement.moves : []) {
        this.mutable.add(phi);
        mention(phi);
      }
      for (const list of armsOf(statement)) this.#findHomes({ list, parent: scope, depth: scope.depth + 1 }, root);
    }
  }
}
