/**
 * The general form of every wait. The kernel is cut at each one and wrapped in a loop of rounds:
 *
 *     threads that are ready run on from where they parked, to their next wait
 *     the workgroup meets
 *     each thread sees whether its wait is over, and if so computes the result of its warp operation
 *     repeat while any thread is ready
 *
 * shaders/phases.wgsl decides when a wait is over.
 */
import type { Compilation } from "../../compilation.ts";
import { Builder } from "../../ir/builder.ts";
import { detach, exitOf, link, moveBranch, splitBlock } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { demoteLiveValues } from "../../ir/demote.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, type Meeting, meetingOf, synchronises, type Value } from "../../ir/ir.ts";
import type { MemoryPlan } from "../../ir/regions.ts";
import { hasValue, rewrite, valuesWhere } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { normaliseLoops } from "../normalise-loops.ts";
import { cell, readCell, writeCell } from "./cells.ts";
import { callCollective, publish } from "./collectives.ts";
import { SavedState } from "./saved-state.ts";
import type { RoundWatch } from "./watch-waits.ts";

/** As in shaders/phases.wgsl. */
const waitCodes = { exited: 0, barrier: 1, yield: 2, lockstep: 2, suspend: 3, warp: 4, opportunistic: 0x10000 };

const position = cell("position");
const waitingFor = cell("waiting_for");
const waitMask = cell("wait_mask");
/** Not zero when the thread may go on. After a warp operation it is the lanes that took part. */
const ready = cell("ready");
const started = cell("started");

/** A wait, cut out of its block: `park` leads to `collect`, if there is a result, and that to `resume`. */
interface Site {
  readonly park: Block;
  readonly collect: Block | undefined;
  readonly resume: Block;
}

export const buildPhaseLoop = definePass(
  {
    name: "phase-loop",
    needs: ["ssa", "normalLoops", "elementAccesses", "expandedMatrices"],
    leaves: ["loweredWaits"],
  },
  (graph: Graph, { threads }: Compilation, { resumable }: Schedule, plan: MemoryPlan, watch?: RoundWatch): void => {
    wrapInRounds(graph, threads, resumable, plan, watch);
    normaliseLoops(graph);
  },
);

function wrapInRounds(graph: Graph, threads: number, resumable: boolean, plan: MemoryPlan, watch?: RoundWatch): void {
  const scope = hasValue(graph, (value) => synchronises(value) && value.data === "storage") ? "storage" : undefined;
  const exit = exitOf(graph);
  const start = splitBlock(graph, graph.entry, 0);
  link(graph.entry, start);
  const cells = new Set(valuesWhere(graph, (value) => value.op === "write").map(({ data }) => data));
  const sites = cutAtWaits(graph, threads);
  rewrite(graph, () => undefined);
  const entries = new Set(sites.flatMap(({ collect, resume }) => (collect ? [collect, resume] : [resume])));
  const kept = [
    position,
    waitingFor,
    waitMask,
    ...cells,
    ...demoteLiveValues(graph, entries, { read: readCell, write: writeCell }),
  ];
  const saved = resumable ? new SavedState([started, ...kept], threads, plan) : undefined;

  const [round, run, meet, collect, tally, finish] = Array.from({ length: 6 }, () => graph.addBlock());
  const b = new Builder(graph);
  const redirect = (block: Block, target: Block): void => {
    for (const successor of block.successors.splice(0)) detach(block, successor);
    link(block, target);
  };
  redirect(graph.entry, round);
  for (const site of sites) {
    redirect(site.park, meet);
    if (site.collect) redirect(site.collect, tally);
  }
  b.block = exit;
  writeCell(b, waitingFor, waitCodes.exited);
  b.jump(meet);

  b.block = graph.entry;
  if (saved) resume(b, saved);
  else writeCell(b, ready, 1);
  b.block = round;
  b.branch(b.ne(readCell(b, ready), 0), run, meet);
  b.block = run;
  b.switch(
    readCell(b, position),
    sites.map(({ resume }, index) => [index + 1, resume] as const),
    start,
  );

  b.block = meet;
  if (watch) b.call(watch);
  const wait = [readCell(b, waitingFor), readCell(b, waitMask)];
  b.call(plan.exchange ? "phase_announce_warps" : "phase_announce_block", ...wait);
  b.emit("barrier", "void", [], scope);
  const isReady = b.call(plan.exchange ? "phase_ready_warps" : "phase_ready_block", ...wait);
  writeCell(b, ready, isReady);
  b.branch(b.ne(isReady, 0), collect, tally);
  b.block = collect;
  b.switch(
    readCell(b, position),
    sites.flatMap((site, index) => (site.collect ? [[index + 1, site.collect] as const] : [])),
    tally,
  );
  b.block = tally;
  b.branch(anyThread(b, b.ne(isReady, 0)), round, finish);
  b.block = finish;
  conclude(b, threads, saved);
}

function anyThread(b: Builder, condition: Value): Value {
  b.perform("vote", condition);
  return b.emit("voteResult", "bool", [], undefined);
}

function cutAtWaits(graph: Graph, threads: number): Site[] {
  const b = new Builder(graph);
  const sites: Site[] = [];
  const meetings: Meeting[] = [];
  const codeOf = (wait: Value): number => {
    if (wait.op !== "collective" && wait.op !== "warpSync") return waitCodes[wait.op as keyof typeof waitCodes];
    const meeting = meetingOf(wait);
    if (meeting === undefined) return waitCodes.opportunistic + sites.length;
    if (!meetings.includes(meeting)) meetings.push(meeting);
    return waitCodes.warp + meetings.indexOf(meeting);
  };
  const continueIn = (block: Block): Block => {
    b.jump(block);
    b.block = block;
    return block;
  };

  for (const block of [...graph.blocks]) {
    if (!block.values.some(synchronises)) continue;
    const branch = graph.addBlock();
    moveBranch(block, branch);
    b.block = block;
    for (const value of block.values.splice(0)) {
      if (!synchronises(value)) {
        b.adopt(value);
        continue;
      }
      const park = b.block;
      b.place = value.place;
      writeCell(b, position, sites.length + 1);
      writeCell(b, waitingFor, codeOf(value));
      if (value.args.length > 0) writeCell(b, waitMask, value.args[0]);
      let collect: Block | undefined;
      if (value.op === "collective") {
        publish(b, value);
        collect = continueIn(graph.addBlock());
        value.replacement = callCollective(b, value.data.callee, value, readCell(b, ready), threads);
      }
      sites.push({ park, collect, resume: continueIn(graph.addBlock()) });
    }
    b.jump(branch);
  }
  return sites;
}

/** With no thread ready, all have exited, or the block waits for the rest of the grid, or it is stuck. */
function conclude(b: Builder, threads: number, saved: SavedState | undefined): void {
  let stuck = b.ne(readCell(b, waitingFor), waitCodes.exited);
  if (saved) {
    const isSuspended = b.eq(readCell(b, waitingFor), waitCodes.suspend);
    const blockWaits = anyThread(b, isSuspended);
    stuck = b.and(stuck, b.not(blockWaits));
    b.when(b.and(blockWaits, b.eq(b.graph.threadIndex(threads), 0)), () => b.call("mark_unfinished"));
    writeCell(b, started, 1);
    saved.save(b);
  }
  const message = "deadlock: threads wait at a barrier or warp operation that the others never reach";
  b.when(stuck, () => b.fault("deadlock", message));
}

/** Scratch starts as zeros, which is the state of a thread that has not begun. */
function resume(b: Builder, saved: SavedState): void {
  saved.restore(b);
  const goesOn = b.or(b.eq(readCell(b, started), 0), b.eq(readCell(b, waitingFor), waitCodes.suspend));
  writeCell(b, ready, b.select(goesOn, 1, 0));
}
