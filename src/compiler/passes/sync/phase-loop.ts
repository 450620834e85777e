/**
 * The general form of every wait. Each span that `chooseSchedule` marked is cut at its waits and wrapped in a loop:
 *
 *     threads that are ready run on from where they parked, to their next wait
 *     the workgroup meets
 *     each thread sees whether its wait is over, and if so computes the result of its warp operation
 *     repeat while any thread is ready
 *
 * A warp that is a subgroup first repeats those steps by itself, for as long as its lanes wait only for each other.
 * shaders/phases.wgsl decides when a wait is over.
 */
import { LoopForest } from "../../analysis/loops.ts";
import type { Compilation } from "../../compilation.ts";
import { Builder } from "../../ir/builder.ts";
import { closure, detach, exitOf, link, orderBlocks, splitBlock } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { demoteLiveValues } from "../../ir/demote.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Block, Collective, Op, Value, Variable } from "../../ir/ir.ts";
import type { MemoryPlan } from "../../ir/regions.ts";
import { resolveUses, valuesWhere } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { normaliseLoops } from "../normalise-loops.ts";
import { cell, readCell, writeCell } from "./cells.ts";
import { anyThread, callCollective } from "./collectives.ts";
import {
  cutAtWaits,
  enterBy,
  findWaysBack,
  Operands,
  position,
  type Site,
  waitCodes,
  waitingFor,
  waitMask,
} from "./parking.ts";
import { SavedState } from "./saved-state.ts";
import type { RoundWatch } from "./watch-waits.ts";

/** Not zero when the thread may go on. After a warp operation it is the lanes that took part. */
const ready = cell("ready");
const started = cell("started");

/** The positions of the span's ends count down from here. */
const LAST_END = 0xffffffff;

export const buildPhaseLoops = definePass(
  { name: "phase-loop", needs: ["ssa", "normalLoops", "elementAccesses", "expandedMatrices"] },
  (graph: Graph, { threads }: Compilation, schedule: Schedule, plan: MemoryPlan, watch?: RoundWatch): void => {
    const operands = new Operands();
    for (const begin of valuesWhere(graph, ({ op }) => op === "beginPhases")) {
      new PhaseLoop(graph, threads, schedule, operands).build(begin, plan, watch);
      normaliseLoops(graph);
    }
  },
);

/** Removes a marker, and gives the new block that holds what followed it. */
function splitAt(graph: Graph, marker: Value): Block {
  const block = marker.block as Block;
  const rest = splitBlock(graph, block, block.values.indexOf(marker) + 1);
  block.values.pop();
  link(block, rest);
  return rest;
}

function redirect(block: Block, target: Block): void {
  for (const successor of block.successors.splice(0)) detach(block, successor);
  link(block, target);
}

/** Whether a warp operation, or a barrier in a loop, can follow. Under a guard those cost more than one vote does. */
const meetsOften = (start: Block, loops: LoopForest): boolean =>
  [...closure([start], ({ successors }) => successors)].some((block) =>
    block.values.some(({ op }) => op === "collective" || (op === "barrier" && loops.innermost(block) !== undefined)),
  );

class PhaseLoop {
  readonly #b: Builder;
  #sites: readonly Site[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly threads: number,
    private readonly schedule: Schedule,
    private readonly operands: Operands,
  ) {
    this.#b = new Builder(graph);
  }

  build(begin: Value, plan: MemoryPlan, watch: RoundWatch | undefined): void {
    const { graph, schedule, operands } = this;
    const b = this.#b;
    const head = begin.block as Block;
    const start = splitAt(graph, begin);
    const { blocks, sequels, continuation } = this.#delimit(start);
    const forest = new LoopForest(graph);
    const costlyToGuard = continuation && meetsOften(continuation, forest) ? continuation : undefined;
    const loops = forest.loops.filter(({ header }) => blocks.has(header));
    const cells = new Set(valuesWhere(graph, (value) => value.op === "write").map(({ data }) => data));
    const sites = cutAtWaits(b, [...blocks], operands, schedule.kind === "exchange");
    this.#sites = sites;
    if (sites.length === 0) return;
    resolveUses(graph);
    const resumes = sites.map(({ resume }) => resume);
    const inside = new Set([...blocks, ...resumes]);
    const entries = new Set([...resumes, ...sequels]);
    const kept = demoteLiveValues(graph, entries, { read: readCell, write: writeCell }, inside);
    const state = [started, position, waitingFor, waitMask, ...operands.cells.values(), ...cells, ...kept];
    const saved = schedule.resumable ? new SavedState(state, this.threads, plan) : undefined;

    const [round, warpRound, run, meet] = Array.from({ length: 4 }, () => graph.addBlock());
    const exit = exitOf(graph);
    for (const { park } of sites) redirect(park, meet);
    b.place = undefined;
    for (const [index, sequel] of sequels.entries()) {
      [b.block] = sequel.predecessors;
      writeCell(b, waitingFor, waitCodes.gone);
      writeCell(b, position, LAST_END - index);
      redirect(b.block, meet);
    }
    const ways = findWaysBack(b, sites, loops, meet);

    b.block = head;
    redirect(head, round);
    if (saved) this.#resume(saved);
    else this.#start(head === graph.entry ? [] : [position, ...kept]);
    link(round, warpRound);
    b.block = warpRound;
    b.branch(b.ne(readCell(b, ready), 0), run, meet);
    b.block = run;
    enterBy(
      b,
      [...ways].map(([{ number }, way]) => [number, way] as const),
      start,
    );

    b.block = meet;
    const inSubgroups = schedule.kind === "subgroups";
    if (inSubgroups && this.#has("collective", "warpSync")) this.#meetWarp(warpRound);
    const meetsBlock = !inSubgroups || this.#has("barrier", "yield");
    if (meetsBlock) this.#meetBlock(round, this.#has("yield") ? watch : undefined);
    const mayStick = this.#has("barrier", "collective", "warpSync", "suspend");
    if (mayStick) this.#conclude(saved);
    const ends = sequels.map((sequel, index) => [LAST_END - index, sequel] as const);
    const onward = ends.find(([, sequel]) => sequel === costlyToGuard);
    if (!onward || !meetsBlock || (!mayStick && ends.length === 1)) {
      b.switch(readCell(b, position), ends, mayStick ? exit : (sequels[0] ?? exit));
      return;
    }
    // Only a fault keeps a thread from the sequel. If the whole block then exits, what follows needs no guard.
    const failure = graph.addBlock();
    b.branch(anyThread(b, b.ne(readCell(b, position), onward[0])), failure, onward[1]);
    b.block = failure;
    b.switch(
      readCell(b, position),
      ends.filter((end) => end !== onward),
      exit,
    );
  }

  /** The span's blocks, the block after each of its ends, and that among them in which threads go on. */
  #delimit(start: Block): { blocks: Set<Block>; sequels: Block[]; continuation: Block | undefined } {
    const markerIn = ({ values }: Block): Value | undefined => values.find(({ op }) => op === "endPhases");
    const blocks = [...closure([start], (block) => (markerIn(block) ? [] : block.successors))];
    const markers = blocks.flatMap((block) => markerIn(block) ?? []);
    const sequels = markers.map((marker) => splitAt(this.graph, marker));
    const continuation = sequels.find((_, index) => markers[index].data === "sequel");
    orderBlocks(this.graph);
    return { blocks: new Set(blocks.sort((x, y) => x.order - y.order)), sequels, continuation };
  }

  #has(...ops: Op[]): boolean {
    return this.#sites.some(({ wait }) => ops.includes(wait.op));
  }

  /** Cells that kept their values from an earlier pass through the span would stay alive around it. */
  #start(stale: readonly Variable[]): void {
    const b = this.#b;
    for (const variable of stale) writeCell(b, variable, b.zero(variable.type));
    writeCell(b, ready, 1);
  }

  /** Scratch starts as zeros, which is the state of a thread that has not begun. */
  #resume(saved: SavedState): void {
    const b = this.#b;
    saved.restore(b);
    const goesOn = b.or(b.eq(readCell(b, started), 0), b.eq(readCell(b, waitingFor), waitCodes.suspend));
    writeCell(b, ready, b.select(goesOn, 1, 0));
  }

  #repeatWhile(condition: Value, header: Block, between?: () => void): void {
    const b = this.#b;
    const [latch, done] = [this.graph.addBlock(), this.graph.addBlock()];
    b.branch(condition, latch, done);
    b.block = latch;
    between?.();
    b.jump(header);
    b.block = done;
  }

  #meetWarp(warpRound: Block): void {
    const b = this.#b;
    const isReady = this.#collect(b.call("phase_ready_subgroup", readCell(b, waitingFor), readCell(b, waitMask)));
    this.#repeatWhile(b.ne(b.call("subgroup_any", 0, 0, b.select(isReady, 1, 0)), 0), warpRound);
  }

  #meetBlock(round: Block, watch: RoundWatch | undefined): void {
    const b = this.#b;
    const scope = this.#sites.some(({ wait }) => wait.data === "storage") ? "storage" : undefined;
    const meet = (): void => void b.emit("barrier", "void", [], scope);
    const exchanges = this.schedule.kind === "exchange" && this.#has("collective", "warpSync");
    if (watch) b.call(watch);
    if (!exchanges && !this.#has("barrier")) {
      // No thread needs to know what the others wait for.
      const yields = b.eq(readCell(b, waitingFor), waitCodes.yield);
      writeCell(b, ready, b.select(yields, 1, 0));
      this.#repeatWhile(anyThread(b, yields), round, meet);
      return;
    }
    const wait = [readCell(b, waitingFor), readCell(b, waitMask)];
    b.call(exchanges ? "phase_announce_warps" : "phase_announce_block", ...wait);
    meet();
    const members = b.call(exchanges ? "phase_ready_warps" : "phase_ready_block", ...wait);
    if (!exchanges) writeCell(b, ready, members);
    this.#repeatWhile(anyThread(b, exchanges ? this.#collect(members) : b.ne(members, 0)), round);
  }

  /** Does the warp operations that are ready, each kind in one place, as its lanes may have parked at several. */
  #collect(members: Value): Value {
    const { graph, operands } = this;
    const b = this.#b;
    const isReady = b.ne(members, 0);
    writeCell(b, ready, members);
    const operations = this.#sites.flatMap(({ wait, code }) =>
      wait.op === "collective" ? [{ ...wait.data, code }] : [],
    );
    if (operations.length === 0) return isReady;
    const [fork, done] = [b.block, graph.addBlock()];
    const targets = [...new Set(operations.map(({ callee }) => callee))].flatMap((callee) => {
      const alike = operations.filter((operation) => operation.callee === callee);
      const quicker = (each: Collective): boolean => each.subgroupCallee === alike[0].subgroupCallee;
      const quickest = this.schedule.kind === "subgroups" && alike.every(quicker) ? alike[0].subgroupCallee : undefined;
      const block = graph.addBlock();
      b.block = block;
      const args = operands.of(callee).map((operand) => readCell(b, operand));
      writeCell(b, operands.resultOf(callee), callCollective(b, quickest ?? callee, members, args, this.threads));
      b.jump(done);
      return [...new Set(alike.map(({ code }) => code))].map((code) => [code, block] as const);
    });
    b.block = fork;
    b.switch(b.select(isReady, readCell(b, waitingFor), waitCodes.gone), targets, done);
    b.block = done;
    return isReady;
  }

  /** With no thread ready, all are gone, or the block waits for the rest of the grid, or it is stuck. */
  #conclude(saved: SavedState | undefined): void {
    const b = this.#b;
    let stuck = b.ne(readCell(b, waitingFor), waitCodes.gone);
    if (saved) {
      const blockWaits = anyThread(b, b.eq(readCell(b, waitingFor), waitCodes.suspend));
      stuck = b.and(stuck, b.not(blockWaits));
      b.when(b.and(blockWaits, b.eq(this.graph.threadIndex(this.threads), 0)), () => b.call("mark_unfinished"));
      writeCell(b, started, 1);
      saved.save(b);
    }
    const message = "deadlock: threads wait at a barrier or warp operation that the others never reach";
    b.when(stuck, () => b.fault("deadlock", message));
  }
}
