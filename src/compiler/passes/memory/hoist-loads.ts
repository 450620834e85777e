/**
 * Drivers move no load above the branches of a narrow store or an atomic, so an unrolled loop of those would wait for
 * memory once a turn. This starts the next few loads from read-only arrays ahead of such a routine.
 */
import { LoopForest } from "../../analysis/loops.ts";
import { arrayRoutines } from "../../ir/array-routines.ts";
import { closure, exitOf } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { DominatorTree } from "../../ir/dominators.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, isPure, synchronises, type Value } from "../../ir/ir.ts";
import { hasValue } from "../../ir/rewrite.ts";

/** Each word that is fetched early takes a register. */
const MAX_EARLY_WORDS = 8;
const MAX_INDEX_STEPS = 8;

function isObstacle(value: Value): boolean {
  if (value.op !== "effect" || value.data.definition.kind !== "arrayRoutine") return false;
  const { routine } = value.data.definition.operation;
  const { through } = arrayRoutines[routine];
  return through === "swap" || through === "lock" || routine === "add_f32_unseen";
}

const wordsFetchedBy = ({ op, data }: Value): number =>
  op === "readElement" && data.array.home === "storage" && !data.array.written ? data.array.width : 0;

/** Lists of blocks that run equally often, one after another, with only short branches between them. */
function findChains(graph: Graph): Block[][] {
  const dominators = DominatorTree.of(graph);
  const postDominators = DominatorTree.reversed(graph, exitOf(graph));
  const loops = new LoopForest(graph);
  const chainOf = new Map<Block, Block[]>();
  const follows = (block: Block, previous: Block): boolean => {
    if (postDominators.parent(previous) !== block || loops.innermost(previous) !== loops.innermost(block)) return false;
    const between = closure(previous.successors, (next) => (next === block ? [] : next.successors));
    const isBrief = (next: Block): boolean =>
      next.order > previous.order &&
      loops.innermost(next) === loops.innermost(block) &&
      !next.values.some(synchronises);
    return [...between].every((next) => next === block || isBrief(next));
  };
  for (const block of graph.blocks) {
    const previous = dominators.parent(block);
    const chain = (previous && follows(block, previous) && chainOf.get(previous)) || [];
    chain.push(block);
    chainOf.set(block, chain);
  }
  return [...new Set(chainOf.values())];
}

/** The load, after those of the `later` values that it needs. Nothing if one of them cannot move. */
function withIndex(load: Value, later: ReadonlySet<Value>): Value[] | undefined {
  const moved: Value[] = [];
  const visit = (value: Value, depth: number): boolean => {
    if (!later.has(value) || moved.includes(value)) return true;
    if (value !== load && (!isPure(value.op) || value.op === "call" || depth > MAX_INDEX_STEPS)) return false;
    return value.args.every((arg) => visit(arg, depth + 1)) && moved.push(value) <= MAX_INDEX_STEPS;
  };
  return visit(load, 0) ? moved : undefined;
}

function moveBefore(value: Value, obstacle: Value): void {
  const [from, to] = [value.block as Block, obstacle.block as Block];
  from.values.splice(from.values.indexOf(value), 1);
  to.values.splice(to.values.indexOf(obstacle), 0, value);
  value.block = to;
}

export const hoistLoads = definePass(
  { name: "hoist-loads", needs: ["elementAccesses", "normalLoops"] },
  (graph: Graph): void => {
    if (!hasValue(graph, isObstacle)) return;
    for (const chain of findChains(graph)) {
      let obstacle: Value | undefined;
      let words = 0;
      const later = new Set<Value>();
      for (const value of chain.flatMap((block) => [...block.phis, ...block.values])) {
        later.add(value);
        if (synchronises(value)) obstacle = undefined;
        if (!obstacle && isObstacle(value)) {
          [obstacle, words] = [value, 0];
          later.clear();
          later.add(value);
        }
        if (!obstacle || wordsFetchedBy(value) === 0) continue;
        words += wordsFetchedBy(value);
        const moved = words <= MAX_EARLY_WORDS ? withIndex(value, later) : undefined;
        if (!moved) obstacle = undefined;
        for (const step of moved ?? []) {
          moveBefore(step, obstacle as Value);
          later.delete(step);
        }
      }
    }
  },
);
