/**
 * A pointer that is read from memory may lead anywhere. But a `__shared__` pointer variable whose address is never taken
 * holds only what the kernel assigns to it, and if that always points to shared memory, so does what is read.
 */
import type { Statement, Variable } from "../../ptx/ast.ts";
import { reachFrom, visitSymbols } from "../../ptx/reach.ts";
import { layOutShared, sharedVariablesOf } from "../../ptx/shared-layout.ts";
import { bitsOf } from "../../ptx/types.ts";
import type { Compilation } from "../compilation.ts";
import { closure } from "../ir/cfg.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { isAccess, numberOf, type Value } from "../ir/ir.ts";
import { rewrite, valuesWhere } from "../ir/rewrite.ts";

const POINTER_BYTES = 8;

const usesWhole = (statement: Statement, variable: Variable): boolean =>
  statement.kind === "instruction" &&
  (statement.opcode === "ld" || statement.opcode === "st") &&
  statement.space === "shared" &&
  bitsOf(statement.types[0]) === 8 * POINTER_BYTES &&
  statement.operands.some((each) => each.kind === "address" && each.base === variable && each.offset === 0n);

/** The offsets of the shared variables of a pointer's size that are only ever loaded and stored, whole and by name. */
function findCells({ module, entry }: Compilation): Set<number | undefined> {
  const variables = sharedVariablesOf(module, entry);
  const cells = new Set(variables.filter(({ size }) => size === POINTER_BYTES));
  if (cells.size === 0) return new Set();
  for (const { body } of reachFrom(module, entry).functions) {
    for (const statement of body?.statements ?? []) {
      visitSymbols(statement, (symbol) => {
        if (symbol.kind === "variable" && cells.has(symbol) && !usesWhole(statement, symbol)) cells.delete(symbol);
      });
    }
  }
  const { offsets } = layOutShared(variables);
  return new Set([...cells].map((cell) => offsets.get(cell)));
}

const choicesOf = ({ op, args }: Value): readonly Value[] =>
  op === "phi" ? args : op === "select" ? args.slice(1) : [];

const isInWindow = ({ op, data, args }: Value): boolean =>
  op === "pack" ? args[1].op === "hi" && isInWindow(args[1].args[0]) : op === "window" && data === "shared";

export const traceSharedPointers = definePass(
  { name: "trace-shared-pointers", needs: ["ssa"] },
  (graph: Graph, compilation: Compilation): void => {
    const cells = findCells(compilation);
    const isInCell = (value: Value): boolean =>
      isAccess(value) &&
      value.data.space === "shared" &&
      value.data.bytes === POINTER_BYTES &&
      cells.has(numberOf(value.args[0]));
    const isTraced = (value: Value): boolean => value.op === "load" && isInCell(value);
    const pointsToShared = (pointer: Value): boolean =>
      [...closure([pointer], choicesOf)].every(
        (value) => choicesOf(value).length > 0 || isInWindow(value) || isTraced(value),
      );
    for (let count = -1; count !== cells.size; ) {
      count = cells.size;
      for (const { args } of valuesWhere(graph, (value) => value.op === "store" && isInCell(value)))
        if (!pointsToShared(args[1])) cells.delete(numberOf(args[0]));
    }
    if (cells.size === 0) return;
    rewrite(graph, (b, value) =>
      value.op === "load" && isTraced(value)
        ? b.emit("window", "u64", [b.lo(b.load(value.data, value.args[0]))], "shared")
        : undefined,
    );
  },
);
