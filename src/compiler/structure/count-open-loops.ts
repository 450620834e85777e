/**
 * A browser gives a loop that it cannot see to be finite a 64-bit counter, at six instructions a turn. Two nested loops
 * with 32-bit counters allow as many turns, and the inner one pays only for its own.
 */
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { armsOf, type Counter, Flags, holdsBarrier, type Statement, when, withArms } from "../ir/tree.ts";

const TURNS = 0xffffffff;
/** In a longer body the counter is lost among the rest. */
const MAX_STATEMENTS = 48;

/** Infinite if it holds a loop. */
const sizeOf = (list: readonly Statement[]): number =>
  list.reduce(
    (sum, each) => sum + (each.kind === "loop" ? Infinity : armsOf(each).reduce((all, arm) => all + sizeOf(arm), 1)),
    0,
  );

function counted(statement: Statement, graph: Graph): Statement {
  const isOpen = statement.kind === "loop" && !statement.counter && !holdsBarrier(statement);
  if (!isOpen || sizeOf(statement.arms[0]) > MAX_STATEMENTS)
    return withArms(statement, (arm) => arm.map((each) => counted(each, graph)));
  const flags = new Flags(graph);
  const [laps, turns] = [0, 1].map((): Counter => ({ turn: graph.create("turn", "u32", [], undefined), limit: TURNS }));
  const ranOut = flags.create("ran_out");
  const isLast = flags.logic("eq", turns.turn, graph.constant("u32", TURNS - 1));
  const inner: Statement = { ...statement, counter: turns, arms: [[...statement.arms[0], flags.set(ranOut, isLast)]] };
  const leave = when(flags.logic("not", flags.test(ranOut)), [{ kind: "break" }]);
  return { ...statement, counter: laps, arms: [[flags.set(ranOut, false), inner, leave]] };
}

export const countOpenLoops = definePass(
  { name: "count-open-loops", needs: ["structured"] },
  (body: Statement[], graph: Graph): Statement[] => body.map((statement) => counted(statement, graph)),
);
