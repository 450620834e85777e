/**
 * Keeps a thread that has faulted in step with the others, instead of ending it. Once a lane may have left, WGSL allows a
 * barrier only under a guard, and NVIDIA's driver checks for missing lanes before each run of shuffles. A thread that
 * lingers writes nothing outside its block, and leaves every loop that could be long.
 */
import { countOf } from "../../analysis/counted-loops.ts";
import { Divergence } from "../../analysis/divergence.ts";
import { findDoomed } from "../../analysis/endings.ts";
import { type Loop, LoopForest } from "../../analysis/loops.ts";
import { valuesOf } from "../../analysis/steering.ts";
import { Builder } from "../../ir/builder.ts";
import { addPhi, closure, detach, exitOf, link, orderBlocks, splitBlock, splitEdge } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { type Block, calls, isAccess, resolve, synchronises, type Value, type Variable } from "../../ir/ir.ts";
import { isGlobal } from "../../ir/regions.ts";
import { resolveUses } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { promoteVariables } from "../promote-variables.ts";
import { anyThread } from "./collectives.ts";

/** A loop of at most this many turns may run to its end. Longer ones around a barrier vote this seldom. A power of two. */
const SHORT_LOOP = 256;

const faulted: Variable = { name: "faulted", type: "bool" };

const isSeenOutside = (value: Value): boolean =>
  isAccess(value)
    ? value.op !== "load" && value.data.regions?.some(isGlobal) === true
    : value.op === "effect" && value.data.uses.includes("status");

export const lingerAfterFaults = definePass(
  { name: "linger-after-faults", needs: ["ssa", "normalLoops", "resolvedAddresses"] },
  (graph: Graph, schedule: Schedule): void => {
    const doomed = schedule.hasPhases ? new Set<Block>() : findDoomed(graph);
    if (doomed.size === 0) return;
    const meetings = graph.blocks.filter(({ values }) => values.some(synchronises));
    const leadsToMeeting = closure(meetings, ({ predecessors }) => predecessors);
    if (leadsToMeeting.size === 0) return;
    const divergence = new Divergence(graph, exitOf(graph), doomed);
    const forks = graph.blocks.filter((fork) => {
      const [path, ...others] = fork.successors.filter((side) => doomed.has(side));
      return (
        path !== undefined &&
        others.length === 0 &&
        !fork.cases &&
        fork.successors.some((side) => leadsToMeeting.has(side)) &&
        mayPartLanes(fork, divergence) &&
        (isOnlyFault(path) || isEnteredOnlyFrom(fork, path, doomed))
      );
    });
    if (forks.length > 0) new Lingering(graph, schedule, divergence, doomed).run(forks);
  },
);

/** A wait that gives up could last for ever if its threads stayed. */
const mayPartLanes = (fork: Block, divergence: Divergence): boolean =>
  !calls(fork.condition as Value, intrinsics.gives_up) &&
  (divergence.splitsWarps.has(fork) || divergence.partsLanes(fork.condition as Value, fork));

const isOnlyFault = ({ values }: Block): boolean => values.length === 1 && values[0].op === "fault";

const pathFrom = (start: Block, doomed: ReadonlySet<Block>): Set<Block> =>
  closure([start], ({ successors }) => successors.filter((next) => doomed.has(next)));

function isEnteredOnlyFrom(fork: Block, start: Block, doomed: ReadonlySet<Block>): boolean {
  const path = pathFrom(start, doomed);
  return [...path].every(({ predecessors }) => predecessors.every((source) => source === fork || path.has(source)));
}

/** Runs a value only where `condition` holds. Elsewhere its result is zero. */
function guardValue(b: Builder, value: Value, condition: Value): void {
  const block = value.block as Block;
  const rest = splitBlock(b.graph, block, block.values.indexOf(value) + 1);
  const guarded = b.graph.addBlock();
  block.values.pop();
  b.block = block;
  b.place = value.place;
  b.branch(condition, guarded, rest);
  b.block = guarded;
  const result = b.emit(value.op, value.type, value.args, value.data);
  b.jump(rest);
  if (value.type !== "void") value.replacement = addPhi(b.graph, rest, value, [b.zero(value.type), result]);
}

class Lingering {
  readonly #b: Builder;
  readonly #exit: Block;

  constructor(
    private readonly graph: Graph,
    private readonly schedule: Schedule,
    private readonly divergence: Divergence,
    private readonly doomed: ReadonlySet<Block>,
  ) {
    this.#b = new Builder(graph);
    this.#exit = exitOf(graph);
    this.#exit.phis = [];
  }

  run(forks: readonly Block[]): void {
    const { graph, doomed } = this;
    const b = this.#b;
    const onward = forks.flatMap(({ successors }) => successors.filter((side) => !doomed.has(side)));
    const later = closure(onward, ({ successors }) => successors);
    const loops = new LoopForest(graph).loops.filter(
      (loop) => later.has(loop.latches[0]) && (countOf(loop)?.passes ?? Infinity) > SHORT_LOOP,
    );
    const writes = [...later].flatMap(({ values }) => values.filter(isSeenOutside));
    for (const loop of loops) this.#addWayOut(loop, forks);
    for (const fork of forks) this.#rejoin(fork);
    // Reading the variable in every block that needs it lets those be split once it is a value.
    const flags = writes.map((write) => {
      b.block = write.block as Block;
      const rest = b.block.values.splice(0);
      const flag = graph.create("get", "bool", [], faulted);
      b.adopt(flag);
      const isAlive = b.not(flag);
      b.block.values.push(...rest);
      return isAlive;
    });
    orderBlocks(graph);
    promoteVariables(graph);
    for (const [index, write] of writes.entries()) guardValue(b, write, resolve(flags[index]));
    resolveUses(graph);
    orderBlocks(graph);
  }

  /** Leads the path to the fault back to the fork's other side. */
  #rejoin(fork: Block): void {
    const { graph, doomed } = this;
    const b = this.#b;
    const side = fork.successors.findIndex((next) => doomed.has(next));
    const start = fork.successors[side];
    const join = splitEdge(graph, fork, fork.successors[1 - side]);
    if (isOnlyFault(start)) {
      const [fault] = start.values;
      b.block = splitEdge(graph, fork, start);
      b.place = fault.place;
      b.emit(fault.op, fault.type, [], fault.data);
    }
    const ends = isOnlyFault(start)
      ? [b.block]
      : [...pathFrom(start, doomed)].filter(({ successors }) => !doomed.has(successors[0]));
    for (const end of ends) {
      detach(end, end.successors.pop() as Block);
      link(end, join);
      b.block = end;
      b.set(faulted, 1);
    }
  }

  /** The way out is as uniform as the loop must be, so it may be taken only once all have faulted. */
  #addWayOut(loop: Loop, forks: readonly Block[]): void {
    const { graph, divergence } = this;
    const b = this.#b;
    const { header, latches, blocks } = loop;
    const meetings = valuesOf(loop).filter(synchronises);
    const meetsBlock = meetings.some(
      ({ op }) => op === "barrier" || op === "warpSync" || this.schedule.kind === "exchange",
    );
    if (meetsBlock && !divergence.splitsBlock.has(header)) {
      this.#voteSeldom(loop);
      return;
    }
    const isLeaving = (): Value =>
      meetings.length > 0 && !meetsBlock && !divergence.splitsWarps.has(header)
        ? b.eq(b.call("subgroup_any", 0, 0, b.select(b.get(faulted), 0, 1)), 0)
        : b.get(faulted);
    const test = [...blocks].find(
      (block) =>
        !block.cases &&
        !forks.includes(block) &&
        divergence.loops.innermost(block)?.header === header &&
        divergence.dominators.dominates(block, latches[0]) &&
        block.successors.some((next) => !blocks.has(next) && !this.doomed.has(next)),
    );
    if (test) {
      b.block = test;
      const condition = test.condition as Value;
      test.condition = blocks.has(test.successors[0])
        ? b.and(condition, b.not(isLeaving()))
        : b.or(condition, isLeaving());
      return;
    }
    b.block = splitEdge(graph, latches[0], header);
    b.block.condition = b.not(isLeaving());
    link(b.block, this.#exit);
  }

  #voteSeldom({ header, latches }: Loop): void {
    const { graph } = this;
    const b = this.#b;
    const turns: Variable = { name: "turns", type: "u32" };
    const first = splitEdge(graph, latches[0], header);
    const last = splitEdge(graph, first, header);
    const vote = graph.addBlock();
    first.successors.length = last.predecessors.length = 0;
    b.block = first;
    b.set(turns, b.add(b.get(turns), 1));
    b.branch(b.eq(b.and(b.get(turns), SHORT_LOOP - 1), 0), vote, last);
    b.block = vote;
    b.branch(anyThread(b, b.not(b.get(faulted))), last, this.#exit);
  }
}
