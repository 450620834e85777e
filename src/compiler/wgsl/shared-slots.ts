/** WGSL allows a function 8,192 bytes of variables, and Safari holds shaders to it. Past that, variables share slots. */
import type { Value, Variable } from "../ir/ir.ts";
import { armsOf, type Statement } from "../ir/tree.ts";
import { wordsIn } from "../ir/types.ts";
import type { Locals } from "./locals.ts";

/** Less room for the few that the head of `main` declares. */
const MAX_VARIABLE_BYTES = 8192 - 16;

type Item = Value | Variable;

const countersIn = (list: readonly Statement[]): number =>
  list.reduce(
    (count, statement) =>
      armsOf(statement).reduce((sum, arm) => sum + countersIn(arm), count) +
      Number(statement.kind === "loop" && statement.counter !== undefined),
    0,
  );

/** Whether `main` has room for `copies` of these variables, and of the counters of its loops. */
export function variablesFit(body: readonly Statement[], items: Iterable<Item>, copies: number): boolean {
  const words = [...items].reduce((sum, { type }) => sum + wordsIn[type], countersIn(body));
  return 4 * words * copies <= MAX_VARIABLE_BYTES;
}

export interface SharedSlots {
  readonly slots: readonly Variable[];
  readonly slotOf: ReadonlyMap<Item, Variable>;
  /** The slots that change hands just before a statement, and must then be cleared. */
  readonly takenAt: ReadonlyMap<Statement, readonly Variable[]>;
}

/** A variable lives from the first statement of its own list that mentions it, at any depth, to the last. */
function findLifetimes(body: readonly Statement[], locals: Locals): Record<"starts" | "ends", Map<Statement, Item[]>> {
  const homes = new Map(
    [...locals.declarations].flatMap(([list, items]) => items.map((item) => [item, list] as const)),
  );
  const current = new Map<readonly Statement[], Statement>();
  const [first, last] = [new Map<Item, Statement>(), new Map<Item, Statement>()];
  const visit = (list: readonly Statement[]): void => {
    for (const statement of list) {
      current.set(list, statement);
      locals.forEachItem(statement, (item) => {
        const home = homes.get(item);
        const holder = home && current.get(home);
        if (!holder) return;
        if (!first.has(item)) first.set(item, holder);
        last.set(item, holder);
      });
      armsOf(statement).forEach(visit);
    }
  };
  visit(body);
  const byStatement = (ends: Map<Item, Statement>): Map<Statement, Item[]> => {
    const groups = new Map<Statement, Item[]>();
    for (const [item, statement] of ends) if (!groups.get(statement)?.push(item)) groups.set(statement, [item]);
    return groups;
  };
  return { starts: byStatement(first), ends: byStatement(last) };
}

export function shareSlots(body: readonly Statement[], locals: Locals): SharedSlots {
  const { starts, ends } = findLifetimes(body, locals);
  const slots: Variable[] = [];
  const free: Variable[] = [];
  const slotOf = new Map<Item, Variable>();
  const takenAt = new Map<Statement, Variable[]>();
  const take = (item: Item): Variable => {
    const at = free.findLastIndex(({ type }) => type === item.type);
    const slot = at < 0 ? { name: "slot", type: item.type } : free.splice(at, 1)[0];
    if (at < 0) slots.push(slot);
    slotOf.set(item, slot);
    return slot;
  };
  const visit = (list: readonly Statement[]): void => {
    for (const statement of list) {
      takenAt.set(statement, (starts.get(statement) ?? []).map(take));
      armsOf(statement).forEach(visit);
      for (const item of ends.get(statement) ?? []) free.push(slotOf.get(item) as Variable);
    }
  };
  visit(body);
  return { slots, slotOf, takenAt };
}
