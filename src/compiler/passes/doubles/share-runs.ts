/**
 * Makes all the runs of double arithmetic in a stretch of code go through one call of an interpreter, so that a driver
 * compiles the arithmetic once. The code between runs becomes the cases of a `switch` in a loop. The loop counts through
 * the cases in order, and a thread sits out those that it branches past, so threads that part meet again.
 */
import { Builder } from "../../ir/builder.ts";
import type { DoubleStep } from "../../ir/callee.ts";
import { addPhi, funnel, link, orderBlocks, setBranch, splitBlock, splitEdge } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { caseTable, doubleInterpreter } from "../../ir/generated.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Block, Value } from "../../ir/ir.ts";
import { hasValue, rewrite } from "../../ir/rewrite.ts";
import { cell, readCell, writeCell } from "../sync/cells.ts";
import { type Case, carryBetweenCases } from "./case-variables.ts";
import { CASE_CELLS, put, RUN_CELLS } from "./cells.ts";
import { limbs } from "./forms.ts";
import { mergeCases } from "./merge-cases.ts";
import { definitionOf, endsInRun, findStretches, isRun, type Stretch } from "./stretches.ts";

/** A thread's next move is one word: the case, then how many steps come before it, then the first of those. */
const CASE_BITS = 10;
const COUNT_BITS = 6;

class StepTable {
  readonly steps: DoubleStep[] = [];
  readonly #starts = new Map<string, number>();

  /** Equal runs, as of a function that was inlined many times, are listed once. */
  add(run: readonly DoubleStep[]): number {
    const key = JSON.stringify(run.map((step) => ({ ...step, constant: `${step.constant}` })));
    if (!this.#starts.has(key)) this.#starts.set(key, this.steps.push(...run) - run.length);
    return (this.#starts.get(key) as number) * 2 ** COUNT_BITS + run.length;
  }
}

const joinResults = (b: Builder, results: Value[]): Value =>
  b.join(results.flatMap((result) => [b.lo(result), b.hi(result)]));

/** Replaces the run that ends a block with moves to and from the cells. Gives its steps. */
function passThroughCells(graph: Graph, block: Block): readonly DoubleStep[] {
  const run = block.values.pop() as Value;
  const { steps, resultCells } = definitionOf(run);
  const b = new Builder(graph, block);
  b.place = run.place;
  for (const [at, input] of run.args.entries()) put(b, RUN_CELLS.first + at, input);
  // The next case has nothing else in its first block.
  [b.block] = block.successors;
  run.replacement = joinResults(
    b,
    resultCells.map((number) => b.call("f64_get", number)),
  );
  return steps;
}

/** An interpreter has each operation once, and about as much again as three of them. */
function isWorthInterpreting({ blocks }: Stretch): boolean {
  const steps = blocks.filter(endsInRun).flatMap(({ values }) => definitionOf(values[values.length - 1]).steps);
  return steps.length > new Set(steps.map(({ operation }) => operation)).size + 3;
}

/** Replaces the run that ends a block with its steps. */
function inlineRun(graph: Graph, block: Block): void {
  const run = block.values.pop() as Value;
  const { steps, resultCells } = definitionOf(run);
  const b = new Builder(graph, block);
  b.place = run.place;
  const cells = new Map(run.args.map((input, at) => [RUN_CELLS.first + at, b.call("limbs_unpack", input)]));
  const held = (number: number): Value => cells.get(number) as Value;
  for (const { operation, operands, constant, target } of steps) {
    if (operands.some((operand) => operand.cell === 0)) cells.set(0, limbs.constant(b, b.u64(constant)));
    const signed = operands.map((each) => (each.negated ? b.call("limbs_negate", held(each.cell)) : held(each.cell)));
    cells.set(target, b.call(limbs.routines[operation], ...signed));
  }
  run.replacement = joinResults(
    b,
    resultCells.map((number) => b.call("limbs_pack", held(number))),
  );
}

/** A case starts after each run, and wherever paths from two cases join. The last one leaves the loop. */
function divide(graph: Graph, { blocks: [entry, ...blocks], end }: Stretch): Case[] {
  const cases: Case[] = [];
  const caseOf = new Map<Block, Case>();
  const add = (block: Block, owner: Case): void => {
    owner.push(block);
    caseOf.set(block, owner);
  };
  const open = (start: Block): Case => {
    const opened: Case = [];
    cases.push(opened);
    add(start, opened);
    return opened;
  };
  const sourcesOf = (block: Block): Block[] => block.predecessors.filter((source) => caseOf.has(source));
  const openBefore = (block: Block): Case => {
    for (const source of sourcesOf(block).filter(({ condition }) => condition)) {
      add(splitEdge(graph, source, block), caseOf.get(source) as Case);
    }
    return open(funnel(graph, sourcesOf(block), block));
  };

  const first = splitBlock(graph, entry, 0);
  link(entry, first);
  open(first);
  for (const block of blocks) {
    const sources = sourcesOf(block);
    const owner = caseOf.get(sources[0]) as Case;
    const continues = sources.every((source) => caseOf.get(source) === owner && !endsInRun(source));
    add(block, continues ? owner : openBefore(block));
  }
  openBefore(end);
  return cases;
}

function buildLoop(graph: Graph, cases: readonly Case[], runs: ReadonlyMap<Block, readonly DoubleStep[]>): void {
  const next = cell("next");
  const [header, dispatch, latch] = [graph.addBlock(), graph.addBlock(), graph.addBlock()];
  const table = new StepTable();
  const b = new Builder(graph);
  const turn = addPhi(graph, header, { type: "u32", name: "turn" }, [b.u32(0)]);
  const numbers = new Map(cases.flatMap((blocks, number) => blocks.map((block) => [block, number] as const)));
  for (const [number, [start]] of cases.entries()) {
    for (const source of start.predecessors.splice(0)) {
      const [run, from] = [runs.get(source), numbers.get(source)];
      const steps = (run ? table.add(run) : 0) * 2 ** CASE_BITS;
      b.block = source;
      // Counted from the case itself, the move is the same in each copy of a function.
      writeCell(b, next, from === undefined ? 0 : b.add(turn, steps + number - from));
      setBranch(source, []);
      b.jump(from === undefined ? header : latch);
    }
  }
  const merged = mergeCases(graph, cases.slice(0, -1));
  b.block = header;
  const move = readCell(b, next);
  b.branch(b.eq(b.extend(move, CASE_BITS, false), turn), dispatch, latch);
  b.block = dispatch;
  const count = b.extend(b.shr(move, CASE_BITS), COUNT_BITS, false);
  b.call(doubleInterpreter(header.id, table.steps), b.shr(move, CASE_BITS + COUNT_BITS), count);
  const codes = [...new Set(cases.map((own) => merged.get(own)?.code ?? own))];
  const rows = cases.map((own) => ({
    code: codes.indexOf(merged.get(own)?.code ?? own),
    words: merged.get(own)?.words ?? [],
  }));
  const selector = merged.size === 0 ? turn : b.call(caseTable(header.id, rows, CASE_CELLS.first), turn);
  const targets = codes.map(([start], number) => [number, start] as const);
  b.switch(selector, targets, targets[targets.length - 1][1]);
  b.block = latch;
  turn.args.push(b.add(turn, 1));
  b.jump(header);
}

/** Tells whether there were any runs. */
export const shareRuns = definePass(
  { name: "share-runs", needs: ["ssa", "normalLoops", "wordArithmetic"] },
  (graph: Graph): boolean => {
    if (!hasValue(graph, isRun)) return false;
    const stretches = findStretches(graph);
    const shared = stretches.filter(isWorthInterpreting);
    for (const stretch of stretches) {
      if (!shared.includes(stretch)) for (const block of stretch.blocks.filter(endsInRun)) inlineRun(graph, block);
    }
    const loops = shared.map((stretch) => divide(graph, stretch));
    const runs = new Map(graph.blocks.filter(endsInRun).map((block) => [block, passThroughCells(graph, block)]));
    rewrite(graph, () => undefined);
    carryBetweenCases(graph, loops);
    for (const cases of loops) buildLoop(graph, cases, runs);
    orderBlocks(graph);
    return true;
  },
);
