/**
 * Turns a graph with normalised loops into nested statements, without copying code.
 *
 * A jump forward sets its target's flag and falls out of whatever it is in. A block is placed at the first point that
 * all its incoming edges fall out to, and tests its flag only if some other jump can fall out there too. So threads
 * that part meet again as early as they can, which warp operations depend on.
 */
import { type Loop, LoopForest } from "../analysis/loops.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block, Variable } from "../ir/ir.ts";
import { armsOf, type Counter, Flags, type Statement, when, withArms } from "../ir/tree.ts";
import type { Report } from "../report.ts";

/** Browsers refuse about 60 levels, and guarding barriers adds a few. Deeper blocks are placed further out. */
const MAX_BRANCH_DEPTH = 24;
const MAX_DEPTH = 52;

/** Blocks that control is on its way to, with the number of edges that lead there so far. */
type Pending = Map<Block, number>;

interface Scope {
  readonly loop: Loop | undefined;
  /** Where the loop's `break`s are going. */
  readonly exits: Pending;
  readonly inSwitch: boolean;
  readonly depth: number;
  /** The depth of the loop's body. */
  readonly floor: number;
}

export const structure = definePass(
  { name: "structure", needs: ["ssa", "normalLoops", "loweredWaits"], leaves: ["structured"] },
  (graph: Graph, counters: ReadonlyMap<Block, Counter>, report: Report): Statement[] =>
    new Structurer(graph, counters, report).run(graph.entry),
);

function addAll(into: Pending, from: Pending): Pending {
  for (const [block, edges] of from) into.set(block, (into.get(block) ?? 0) + edges);
  return into;
}

class Structurer {
  readonly #counters: ReadonlyMap<Block, Counter>;
  readonly #report: Report;
  readonly #loops: LoopForest;
  readonly #flags: Flags;
  readonly #flagOf = new Map<Block, Variable>();
  /** Whether anything tests each of those flags. */
  readonly #tested = new Map<Variable, boolean>();
  /** Flags to clear at the start of a list. */
  readonly #owned = new Map<Statement[], Variable[]>();

  constructor(graph: Graph, counters: ReadonlyMap<Block, Counter>, report: Report) {
    this.#counters = counters;
    this.#report = report;
    this.#loops = new LoopForest(graph);
    this.#flags = new Flags(graph);
  }

  run(entry: Block): Statement[] {
    const body: Statement[] = [];
    const scope = { loop: undefined, exits: new Map(), inSwitch: false, depth: 0, floor: 0 };
    this.#sequence(body, this.#block(body, entry, scope), scope);
    return this.#tidy(body);
  }

  #flag(block: Block): Variable {
    const known = this.#flagOf.get(block);
    if (known) return known;
    const flag = this.#flags.create(`to_${block.label?.replace(/^\$L__/, "") ?? block.id}`);
    this.#flagOf.set(block, flag);
    this.#tested.set(flag, false);
    return flag;
  }

  #ifGoingTo(block: Block, body: Statement[]): Statement {
    this.#tested.set(this.#flag(block), true);
    return when(this.#flags.test(this.#flag(block)), body);
  }

  /** Places every block that `pending` leads to and that nothing else does. Gives the jumps that fall out. */
  #sequence(list: Statement[], pending: Pending, scope: Scope): Pending {
    const isComplete = (block: Block, edges: number): boolean =>
      (!scope.loop || scope.loop.blocks.has(block)) &&
      block !== scope.loop?.header &&
      edges === block.predecessors.reduce((count, source) => count + Number(source.order < block.order), 0);
    while (scope.depth < MAX_BRANCH_DEPTH || scope.depth === scope.floor) {
      let next: Block | undefined;
      for (const [block, edges] of pending)
        if ((!next || block.order < next.order) && isComplete(block, edges)) next = block;
      if (!next) break;
      pending.delete(next);
      if (!this.#owned.get(list)?.push(this.#flag(next))) this.#owned.set(list, [this.#flag(next)]);
      if (pending.size === 0) {
        addAll(pending, this.#place(list, next, scope));
        continue;
      }
      const body: Statement[] = [];
      const inner = { ...scope, depth: scope.depth + 1 };
      list.push(this.#ifGoingTo(next, body));
      addAll(pending, this.#sequence(body, this.#place(body, next, inner), inner));
    }
    return pending;
  }

  #place(list: Statement[], block: Block, scope: Scope): Pending {
    const loop = this.#loops.innermost(block);
    if (loop?.header !== block) return this.#block(list, block, scope);
    if (scope.depth > MAX_DEPTH) throw this.#report.loopsTooDeep(block.place);
    const counter = this.#counters.get(block);
    const body: Statement[] = [];
    const inner = { loop, exits: new Map(), inSwitch: false, depth: scope.depth + 1, floor: scope.depth + 1 };
    this.#sequence(body, this.#block(body, block, inner), inner);
    list.push({ kind: "loop", arms: [body], counter, place: loop.latches[0].place ?? block.place });
    return this.#breakFurther(list, inner.exits, scope);
  }

  /** Jumps that left an inner loop or a switch may have to leave this loop too. */
  #breakFurther(list: Statement[], pending: Pending, { loop, exits, inSwitch }: Scope): Pending {
    if (!loop || inSwitch) return pending;
    for (const [block, edges] of pending) {
      if (loop.blocks.has(block)) continue;
      pending.delete(block);
      exits.set(block, (exits.get(block) ?? 0) + edges);
      list.push(pending.size === 0 ? { kind: "break" } : this.#ifGoingTo(block, [{ kind: "break" }]));
    }
    return pending;
  }

  #block(list: Statement[], block: Block, scope: Scope): Pending {
    for (const value of block.values) list.push({ kind: "value", value });
    const { successors, condition, cases, place } = block;
    if (!condition) return successors.length > 0 ? this.#jump(list, block, successors[0], scope) : new Map();

    const leaving =
      cases || scope.inSwitch ? -1 : successors.findIndex((target) => scope.loop?.blocks.has(target) === false);
    if (leaving >= 0) {
      const body: Statement[] = [];
      this.#jump(body, block, successors[leaving], scope);
      list.push({ kind: "if", condition, arms: leaving === 0 ? [body, []] : [[], body], place });
      return this.#jump(list, block, successors[1 - leaving], scope);
    }

    const inner = { ...scope, depth: scope.depth + 1, inSwitch: scope.inSwitch || cases !== undefined };
    const pending: Pending = new Map();
    const arms = successors.map((target) => {
      const arm: Statement[] = [];
      addAll(pending, this.#sequence(arm, this.#jump(arm, block, target, inner), inner));
      return arm;
    });
    list.push(
      cases
        ? { kind: "switch", condition, cases, arms, place }
        : { kind: "if", condition, arms: [arms[0], arms[1]], place },
    );
    return cases ? this.#breakFurther(list, pending, scope) : pending;
  }

  /** The jump back to the header stays pending to the end of the body, where the loop repeats by itself. */
  #jump(list: Statement[], source: Block, target: Block, scope: Scope): Pending {
    const position = target.predecessors.indexOf(source);
    const moves = target.phis.map((phi) => [phi, phi.args[position]] as const).filter(([phi, value]) => phi !== value);
    if (moves.length > 0) list.push({ kind: "copy", moves });
    if (target.order > source.order) list.push(this.#flags.set(this.#flag(target), true));
    return this.#breakFurther(list, new Map([[target, 1]]), scope);
  }

  /** Drops the flags that nothing tests, and the branches that are then empty. */
  #tidy(list: Statement[]): Statement[] {
    const isIdle = (statement: Statement): boolean =>
      statement.kind === "value" && statement.value.op === "write" && this.#tested.get(statement.value.data) === false;
    const cleared = (this.#owned.get(list) ?? []).filter((flag) => this.#tested.get(flag));
    const kept = list
      .map((statement) => withArms(statement, (arm) => this.#tidy(arm)))
      .filter((statement) =>
        "arms" in statement ? armsOf(statement).some((arm) => arm.length > 0) : !isIdle(statement),
      );
    return [...cleared.map((flag) => this.#flags.set(flag, false)), ...kept];
  }
}
