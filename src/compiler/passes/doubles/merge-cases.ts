/**
 * A kernel that calls `pow` twenty times has twenty copies of each of its cases. Cases that differ only in their constants
 * can share one copy, which reads those from cells.
 */
import { Builder } from "../../ir/builder.ts";
import { LONGEST_TABLE } from "../../ir/generated.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, bigintOf, type Value } from "../../ir/ir.ts";
import { haveSameData } from "../../ir/sharing.ts";
import type { Case } from "./case-variables.ts";
import { CASE_CELLS } from "./cells.ts";

/** The case whose code is run, and the words that it finds in the cells. */
export interface Merged {
  readonly code: Case;
  readonly words: readonly number[];
}

const valuesOf = (blocks: Case): Value[] => blocks.flatMap(({ phis, values }) => [...phis, ...values]);

/** Constants that a cell can stand in for. A vector's component must stay one that WGSL can see. */
function isOpen(user: Value, at: number): boolean {
  const isComponent = (user.op === "readElement" || user.op === "writeElement") && user.data.component && at === 1;
  const { op, type } = user.args[at];
  return op === "const" && (type === "u32" || type === "u64" || type === "f32") && !isComponent;
}

/** Equal for cases with the same blocks and operations, leaving aside their data and open constants. */
function shapeOf(blocks: Case): string {
  const values = valuesOf(blocks);
  const numbers = new Map(values.map((value, at) => [value, at]));
  const nameOf = (value?: Value): string => (value && numbers.has(value) ? `%${numbers.get(value)}` : `#${value?.id}`);
  const indicesOf = (others: Block[]): number[] => others.map((other) => blocks.indexOf(other));
  return JSON.stringify([
    values.map((value) => [
      value.op,
      value.type,
      value.args.map((arg, at) => (isOpen(value, at) ? arg.type : nameOf(arg))),
    ]),
    blocks.map((block) => [
      block.phis.length + block.values.length,
      nameOf(block.condition),
      block.cases,
      indicesOf(block.predecessors),
      indicesOf(block.successors),
    ]),
  ]);
}

/** Variables are told apart by identity, and a fault by its place. */
const doesTheSame = (value: Value, other: Value): boolean =>
  value.op === "read" || value.op === "write"
    ? value.data === other.data
    : value.op !== "fault" && haveSameData(value, other);

function groupAlike(cases: readonly Case[]): Case[][] {
  const byShape = new Map<string, Case[][]>();
  for (const candidate of cases) {
    const [shape, values] = [shapeOf(candidate), valuesOf(candidate)];
    const groups = byShape.get(shape) ?? [];
    const group = groups.find(([first]) => valuesOf(first).every((value, at) => doesTheSame(value, values[at])));
    if (!group?.push(candidate)) byShape.set(shape, [...groups, [candidate]]);
  }
  return [...byShape.values()].flat();
}

const openUses = (blocks: Case): [Value, number][] =>
  valuesOf(blocks).flatMap((value) =>
    value.args.flatMap((_, at) => (isOpen(value, at) ? [[value, at] as [Value, number]] : [])),
  );

/** The low and high words of a case's open constants. */
const wordsOf = (blocks: Case): number[] =>
  openUses(blocks).flatMap(([{ args }, at]) =>
    [0n, 32n].map((shift) => Number(BigInt.asUintN(32, (bigintOf(args[at]) as bigint) >> shift))),
  );

/** `room` is what is left of the table, and is lessened by what the group takes. */
function merge(graph: Graph, group: Case[], room: { cells: number }): [Case, Merged][] {
  const [code] = group;
  const rows = group.map(wordsOf);
  const columns = rows[0].map((word, at) =>
    rows.every((row) => row[at] === word) ? undefined : rows.map((row) => row[at]).join(),
  );
  const varying = [...new Set(columns)].filter((column) => column !== undefined);
  const cellCount = Math.ceil(varying.length / 2);
  const needed = cellCount * new Set(rows.map(String)).size;
  if (group.length === 1 || cellCount > CASE_CELLS.count || needed > room.cells) return [];
  room.cells -= needed;

  const uses = openUses(code);
  // What was known of the first case's values does not hold for the others.
  for (const value of valuesOf(code)) [value.min, value.max, value.lowZeros] = [0, 0xffffffff, 0];
  const b = new Builder(graph, code[0]);
  const rest = b.block.values.splice(0);
  const cells = Array.from({ length: cellCount }, (_, at) => b.call("f64_get", CASE_CELLS.first + at));
  const loaded = varying.map((_, at) => b.extract(cells[at >> 1], at & 1));
  for (const [number, [{ args }, at]] of uses.entries()) {
    const [low, high] = [2 * number, 2 * number + 1].map(
      (word) => loaded[varying.indexOf(columns[word] ?? "")] ?? b.u32(rows[0][word]),
    );
    args[at] = args[at].type === "u64" ? b.pack(low, high) : args[at].type === "f32" ? b.asFloat(low) : low;
  }
  b.block.values.push(...rest);
  return group.map((member, at) => [
    member,
    { code, words: varying.map((column) => rows[at][columns.indexOf(column)]) },
  ]);
}

/** Gives nothing for a case that keeps its own code. */
export function mergeCases(graph: Graph, cases: readonly Case[]): Map<Case, Merged> {
  const room = { cells: LONGEST_TABLE / 2 - cases.length - 1 };
  return new Map(groupAlike(cases).flatMap((group) => merge(graph, group, room)));
}
