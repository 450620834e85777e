/**
 * Carries values from one case of a loop to a later one, in slots that values with separate lives share. As far as they go
 * these are cells of memory: a driver would take long over a variable's phis, which have an input from every case.
 */
import { Builder } from "../../ir/builder.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, resolve, type Value, type Variable } from "../../ir/ir.ts";
import { forEachValue, resolveUses } from "../../ir/rewrite.ts";
import { readCell, writeCell } from "../sync/cells.ts";
import { fitsCell, get, KEPT_CELLS, put } from "./cells.ts";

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

/** Stands for a read until the slot is known. */
function reserveRead(graph: Graph, block: Block, { type }: Value): Value {
  const read = graph.create("read", type, [], { name: "kept", type });
  read.block = block;
  return read;
}

type Slot = number | Variable;

/** Gives each passage a slot that nothing else needs from the first case that writes it to the last that reads it. */
function assignSlots(passages: Passage[], positions: ReadonlyMap<Block, Position>): Map<Passage, Slot> {
  const firstOf = ({ writes }: Passage): number => Math.min(...writes.map(([at]) => positions.get(at)?.number ?? 0));
  const cells = Array.from({ length: KEPT_CELLS.count }, (_, at) => [KEPT_CELLS.first + at, 0] as const);
  const pools = new Map<readonly Case[], Map<Slot, number>>();
  const slots = new Map<Passage, Slot>();
  for (const passage of passages.toSorted((x, y) => firstOf(x) - firstOf(y))) {
    const { type } = passage.writes[0][1];
    const lastReads = pools.get(passage.cases) ?? new Map<Slot, number>(cells);
    const suits = (slot: Slot): boolean => (typeof slot === "number" ? fitsCell(type) : slot.type === type);
    const [slot] = [...lastReads].find(([each, last]) => suits(each) && last <= firstOf(passage)) ?? [
      { name: "kept", type },
    ];
    pools.set(passage.cases, lastReads.set(slot, Math.max(...passage.reads.keys())));
    slots.set(passage, slot);
  }
  return slots;
}

function emitPassages(graph: Graph, slots: ReadonlyMap<Passage, Slot>): void {
  const b = new Builder(graph);
  for (const [{ reads }, slot] of slots) {
    for (const read of reads.values()) {
      b.block = read.block as Block;
      const rest = b.block.values.splice(0);
      read.replacement = typeof slot === "number" ? get(b, slot, read.type) : readCell(b, slot);
      b.block.values.push(...rest);
    }
  }
  for (const [{ writes }, slot] of slots) {
    for (const [block, value] of writes) {
      b.block = block;
      if (typeof slot === "number") put(b, slot, resolve(value));
      else writeCell(b, slot, resolve(value));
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
  emitPassages(graph, assignSlots([...ofPhis, ...passages.values()], positions));
  resolveUses(graph);
}
