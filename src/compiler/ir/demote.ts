import { Builder } from "./builder.ts";
import type { Graph } from "./graph.ts";
import type { Block, Value, Variable } from "./ir.ts";
import { forEachValue } from "./rewrite.ts";

/** How variables are read and written: for `promoteVariables` to undo, or for good. */
export interface VariableAccess {
  read(b: Builder, variable: Variable): Value;
  write(b: Builder, variable: Variable, value: Value): void;
}

/**
 * Moves into variables the values that are live on entry to any of `entries`, so that control can jump there. With a
 * `scope`, it moves only the values of those blocks.
 */
export function demoteLiveValues(
  graph: Graph,
  entries: ReadonlySet<Block>,
  { read, write }: VariableAccess,
  scope?: ReadonlySet<Block>,
): Variable[] {
  const users = new Map<Value, Set<Block>>();
  const use = (value: Value, block: Block): void => {
    if (value.block && value.block !== block && scope?.has(value.block) !== false)
      users.set(value, (users.get(value) ?? new Set()).add(block));
  };
  forEachValue(graph, ({ op, args }, block) =>
    args.forEach((arg, index) => {
      use(arg, op === "phi" ? block.predecessors[index] : block);
    }),
  );
  for (const block of graph.blocks) if (block.condition) use(block.condition, block);

  const cells = new Map<Value, Variable>();
  for (const [value, liveIn] of users) {
    for (const block of liveIn) {
      if (entries.has(block)) {
        cells.set(value, { name: value.name ?? "kept", type: value.type });
        break;
      }
      for (const source of block.predecessors) if (source !== value.block) liveIn.add(source);
    }
  }

  for (const block of graph.blocks) {
    const b = new Builder(graph, block);
    const loaded = new Map<Value, Value>();
    const local = (value: Value): Value => {
      const cell = value.block === block ? undefined : cells.get(value);
      if (cell && !loaded.has(value)) loaded.set(value, read(b, cell));
      return loaded.get(value) ?? value;
    };
    const keep = (value: Value): void => {
      const cell = cells.get(value);
      if (cell) write(b, cell, value);
    };
    const values = block.values.splice(0);
    block.phis.forEach(keep);
    for (const value of values) {
      b.place = value.place;
      value.args = value.args.map(local);
      block.values.push(value);
      keep(value);
    }
    block.condition &&= local(block.condition);
    for (const successor of block.successors) {
      const position = successor.predecessors.indexOf(block);
      for (const phi of successor.phis) phi.args[position] = local(phi.args[position]);
    }
  }
  return [...cells.values()];
}
