import { Builder } from "./builder.ts";
import { moveBranch, orderBlocks } from "./cfg.ts";
import { deriveFacts } from "./facts.ts";
import type { Graph } from "./graph.ts";
import { type Block, type Op, resolve, type Value, type ValueOf } from "./ir.ts";
import { SharingBuilder } from "./sharing.ts";

/** Gives the value to use instead (`b.zero("void")` to delete one), or nothing to keep it. It must not add blocks. */
export type Rewriter = (b: Builder, value: Value) => Value | undefined;

export function resolveArguments(value: Value): void {
  const { args } = value;
  for (let index = 0; index < args.length; index++) if (args[index].replacement) args[index] = resolve(args[index]);
}

/** Rebuilds one block. What `rewriter` emits lands just before the value; values that stay are folded again. */
export function rewriteBlock(b: Builder, block: Block, rewriter: Rewriter): void {
  const { values } = block;
  block.values = [];
  b.block = block;
  for (const value of values) {
    if (value.replacement) continue;
    resolveArguments(value);
    deriveFacts(value);
    b.place = value.place;
    const result = rewriter(b, value) ?? b.insert(value);
    if (result === value) continue;
    value.replacement = result;
    if (result.block) result.name ??= value.name;
  }
  block.condition &&= resolve(block.condition);
}

/** Visits every value but the phis, definitions before uses. */
export function rewrite(graph: Graph, rewriter: Rewriter, Kind: typeof Builder = Builder): void {
  orderBlocks(graph);
  const b = new Kind(graph);
  for (const block of graph.blocks) rewriteBlock(b, block, rewriter);
  for (const block of graph.blocks) block.phis.forEach(resolveArguments);
}

export type Expanders<Ops extends Op> = { readonly [O in Ops]: (b: Builder, value: ValueOf<O>) => Value };

export const hasValue = (graph: Graph, test: (value: Value) => boolean): boolean =>
  graph.blocks.some((block) => block.values.some(test));

/** Replaces operations with straight-line code, of which equal parts are shared. */
export function expand<Ops extends Op>(graph: Graph, expanders: Expanders<Ops>): void {
  const byOp = expanders as Partial<Record<Op, Rewriter>>;
  const ops = Object.keys(expanders);
  if (hasValue(graph, ({ op }) => ops.includes(op)))
    rewrite(graph, (b, value) => byOp[value.op]?.(b, value), SharingBuilder);
}

/** Replaces an operation with code that may have blocks and variables of its own. Tells whether there was any. */
export function expandWithBlocks<O extends Op>(graph: Graph, op: O, expander: Expanders<O>[O]): boolean {
  const holders = graph.blocks.filter((block) => block.values.some((value) => value.op === op));
  for (const block of holders) {
    const b = new Builder(graph, block);
    const branch = graph.addBlock();
    moveBranch(block, branch);
    for (const value of block.values.splice(0)) {
      resolveArguments(value);
      b.place = value.place;
      if (value.op === op) value.replacement = expander(b, value as ValueOf<O>);
      else b.adopt(value);
    }
    b.jump(branch);
  }
  if (holders.length > 0) resolveUses(graph);
  return holders.length > 0;
}

export function forEachValue(graph: Graph, visit: (value: Value, block: Block) => void): void {
  for (const block of graph.blocks) {
    for (const phi of block.phis) visit(phi, block);
    for (const value of block.values) visit(value, block);
  }
}

export function valuesWhere<Found extends Value>(graph: Graph, test: (value: Value) => value is Found): Found[];
export function valuesWhere(graph: Graph, test: (value: Value) => boolean): Value[];
export function valuesWhere(graph: Graph, test: (value: Value) => boolean): Value[] {
  return graph.blocks.flatMap((block) => block.values.filter(test));
}

/** How many times each value is used, by id. */
export function countUses(graph: Graph): Uint32Array {
  const uses = new Uint32Array(graph.valueCount);
  forEachValue(graph, (value) => {
    for (const arg of value.args) uses[arg.id]++;
  });
  for (const { condition } of graph.blocks) if (condition) uses[condition.id]++;
  return uses;
}

/** Points every use at the replacement of its value, and changes nothing else. */
export function resolveUses(graph: Graph): void {
  forEachValue(graph, resolveArguments);
  for (const block of graph.blocks) block.condition &&= resolve(block.condition);
}
