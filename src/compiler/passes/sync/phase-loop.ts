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
import { Builder } from "../../ir/builder.ts";
import { detach, link, moveBranch, splitBlock } from "../../ir/cfg.ts";
import { demoteLiveValues } from "../../ir/demote.ts";
import { type Block, synchronises, type Value, type Variable, wordsIn } from "../../ir/ir.ts";
import { rewrite, valuesWhere } from "../../ir/rewrite.ts";
import type { Kernel } from "../../kernel.ts";
import { meetingName } from "../choose-schedule.ts";
import { spill } from "../memory/plan-regions.ts";
import { exitOf } from "../normalise-loops.ts";
import { cell, readCell, writeCell } from "./cells.ts";
import { callCollective, publish } from "./exchange.ts";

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

export function buildPhaseLoop(kernel: Kernel): void {
  const { graph } = kernel;
  const exit = exitOf(graph);
  const start = splitBlock(graph, graph.entry, 0);
  link(graph.entry, start);
  const cells = new Set(valuesWhere(graph, (value) => value.op === "write").map(({ data }) => data));
  const sites = cutAtWaits(kernel);
  rewrite(graph, () => undefined);
  const entries = new Set(sites.flatMap(({ collect, resume }) => (collect ? [collect, resume] : [resume])));
  const kept = [
    position,
    waitingFor,
    waitMask,
    ...cells,
    ...demoteLiveValues(graph, entries, { read: readCell, write: writeCell }),
  ];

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
  if (kernel.resumable) restore(kernel, b, kept);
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
  const wait = [readCell(b, waitingFor), readCell(b, waitMask)];
  const variety = kernel.exchange.used ? "warps" : "block";
  b.effect(`phase_announce_${variety}`, "void", ...wait);
  const barrier = b.emit("barrier", "void", [], undefined);
  if (kernel.storageBarriers.size > 0) kernel.storageBarriers.add(barrier);
  const isReady = b.effect(`phase_ready_${variety}`, "u32", ...wait);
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
  conclude(kernel, b, kept);
}

function anyThread(b: Builder, condition: Value): Value {
  b.perform("vote", condition);
  return b.emit("voteResult", "bool", [], undefined);
}

function cutAtWaits(kernel: Kernel): Site[] {
  const { graph } = kernel;
  const b = new Builder(graph);
  const sites: Site[] = [];
  const meetings: (string | undefined)[] = [];
  const codeOf = (wait: Value): number => {
    if (wait.op !== "collective" && wait.op !== "warpSync") return waitCodes[wait.op as keyof typeof waitCodes];
    const name = meetingName(wait);
    if (name === undefined) return waitCodes.opportunistic + sites.length;
    if (!meetings.includes(name)) meetings.push(name);
    return waitCodes.warp + meetings.indexOf(name);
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
        value.block = b.block;
        b.block.values.push(value);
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
        value.replacement = callCollective(kernel, b, value, readCell(b, ready));
      }
      sites.push({ park, collect, resume: continueIn(graph.addBlock()) });
    }
    b.jump(branch);
  }
  return sites;
}

/** With no thread ready, all have exited, or the block waits for the rest of the grid, or it is stuck. */
function conclude(kernel: Kernel, b: Builder, kept: readonly Variable[]): void {
  let stuck = b.ne(readCell(b, waitingFor), waitCodes.exited);
  if (kernel.resumable) {
    const isSuspended = b.eq(readCell(b, waitingFor), waitCodes.suspend);
    stuck = b.and(stuck, b.not(anyThread(b, isSuspended)));
    b.when(isSuspended, () => b.effect("mark_unfinished", "void"));
    forEachSavedWord(kernel, b, [started, ...kept], (variable, indices) => {
      const value = variable === started ? b.u32(1) : readCell(b, variable);
      indices.forEach((index, word) => {
        const bits = value.type === "bool" ? b.select(value, 1, 0) : b.extract(value, word);
        b.emit("writeElement", "void", [index, bits], { region: kernel.saved, component: false });
      });
    });
  }
  const message = "deadlock: threads wait at a barrier or warp operation that the others never reach";
  b.when(stuck, () => b.fault("deadlock", message));
}

/** Scratch starts as zeros, which is the state of a thread that has not begun. */
function restore(kernel: Kernel, b: Builder, kept: readonly Variable[]): void {
  const { saved } = kernel;
  saved.bytes = 4 * kernel.threads * kept.reduce((words, { type }) => words + wordsIn[type], 1);
  Object.assign(saved, { used: true, written: true, writable: true });
  spill(kernel, saved, saved.bytes);
  forEachSavedWord(kernel, b, [started, ...kept], (variable, indices) => {
    const words = indices.map((index) => b.emit("readElement", "u32", [index], { region: saved, component: false }));
    const { type } = variable;
    writeCell(b, variable, type === "bool" ? b.ne(words[0], 0) : type === "f32" ? b.asFloat(words[0]) : b.join(words));
  });
  const goesOn = b.or(b.eq(readCell(b, started), 0), b.eq(readCell(b, waitingFor), waitCodes.suspend));
  writeCell(b, ready, b.select(goesOn, 1, 0));
}

function forEachSavedWord(
  { threads }: Kernel,
  b: Builder,
  variables: readonly Variable[],
  visit: (variable: Variable, indices: Value[]) => void,
): void {
  let row = 0;
  for (const variable of variables) {
    visit(
      variable,
      Array.from({ length: wordsIn[variable.type] }, () => b.add(b.graph.threadIndex(threads), threads * row++)),
    );
  }
}
