/** Carries values from one case of a loop to a later one in variables, which values with separate lives share. */
import { Builder } from "../../ir/builder.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, resolve, type Value, type Variable } from "../../ir/ir.ts";
import { forEachValue, resolveUses } from "../../ir/rewrite.ts";
import { readCell, writeCell } from "../sync/cells.ts";

/** Blocks that are entered only through the first, from blocks with no other successor. */
export type Case = Block[];

interface Position {
  readonly cases: readonly Case[];
  readonly number: number;
}

/** A value on its way. It is read first thing in a case and written last thing in a block. */
interface Passage {
  readonly cases: readonly Case[];
  readonly writes: readonly (readonly [Block, Value])[];
  /** By the number of the case. */
  readonly reads: Map<number, Value>;
}

function passPhis(graph: Graph, cases: readonly Case[]): Passage[] {
  return cases.flatMap(([start], number) =>
    start.phis.splice(0).map((phi) => {
      phi.replacement = reserveRead(graph, start, phi);
      const writes = start.predecessors.map((source, at) => [source, phi.args[at]] as const);
      return { cases, writes, reads: new Map([[number, phi.replacement]]) };
    }),
  );
}

/** Stands for a read until the variable is known. */
function reserveRead(graph: Graph, block: Block, { type }: Value): Value {
  const read = graph.create("read", type, [], { name: "kept", type });
  read.block = block;
  return read;
}

/** Gives each passage a variable that nothing else needs from the first case that writes it to the last that reads it. */
function assignVariables(graph: Graph, passages: Passage[], positions: ReadonlyMap<Block, Position>): void {
  const firstOf = ({ writes }: Passage): number => Math.min(...writes.map(([at]) => positions.get(at)?.number ?? 0));
  const pools = new Map<readonly Case[], Map<Variable, number>>();
  const b = new Builder(graph);
  const assigned = passages
    .toSorted((x, y) => firstOf(x) - firstOf(y))
    .map((passage) => {
      const { cases, writes, reads } = passage;
      const { type } = writes[0][1];
      const lastReads = pools.get(cases) ?? new Map<Variable, number>();
      const free = [...lastReads].find(([variable, last]) => variable.type === type && last <= firstOf(passage));
      const variable = free?.[0] ?? { name: "kept", type };
      pools.set(cases, lastReads.set(variable, Math.max(...reads.keys())));
      for (const read of reads.values()) {
        b.block = read.block as Block;
        read.replacement = readCell(b, variable);
        b.block.values.unshift(b.block.values.pop() as Value);
      }
      return [variable, writes] as const;
    });
  for (const [variable, writes] of assigned) {
    for (const [block, value] of writes) {
      b.block = block;
      writeCell(b, variable, resolve(value));
    }
  }
}

/** Each thread runs some of a loop's cases, in order. The last case stands for all that comes after the loop. */
export function carryBetweenCases(graph: Graph, loops: readonly (readonly Case[])[]): void {
  const positions = new Map<Block, Position>();
  for (const cases of loops) {
    for (const [number, blocks] of cases.entries()) for (const block of blocks) positions.set(block, { cases, number });
  }
  const passages = new Map<Value, Passage>();
  const local = (used: Value, user: Block): Value => {
    const value = resolve(used);
    const from = value.block && positions.get(value.block);
    if (!from) return value;
    const { cases } = from;
    const to = positions.get(user);
    const number = to?.cases === cases ? to.number : cases.length - 1;
    if (number === from.number) return value;
    const passage = passages.get(value) ?? { cases, writes: [[value.block as Block, value]], reads: new Map() };
    passages.set(value, passage);
    if (!passage.reads.has(number)) passage.reads.set(number, reserveRead(graph, cases[number][0], value));
    return passage.reads.get(number) as Value;
  };

  const ofPhis = loops
    .flatMap((cases) => passPhis(graph, cases))
    .map((passage) => ({ ...passage, writes: passage.writes.map(([at, value]) => [at, local(value, at)] as const) }));
  forEachValue(graph, (value, block) => {
    value.args = value.args.map((arg, at) => local(arg, value.op === "phi" ? block.predecessors[at] : block));
  });
  for (const block of graph.blocks) block.condition &&= local(block.condition, block);
  assignVariables(graph, [...ofPhis, ...passages.values()], positions);
  resolveUses(graph);
}
