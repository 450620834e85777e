/** Makes explicit the waiting that PTX leaves to the hardware's scheduler. Needs normalised loops. */
import { DominatorTree } from "../analysis/dominators.ts";
import { type Loop, LoopForest } from "../analysis/loops.ts";
import { Builder } from "../ir/builder.ts";
import { addPhi, closure, link, orderBlocks, splitEdge } from "../ir/cfg.ts";
import { type Block, numberOf, type Value } from "../ir/ir.ts";
import { isGlobal } from "../ir/regions.ts";
import { valuesWhere } from "../ir/rewrite.ts";
import type { Kernel } from "../kernel.ts";
import { exitOf } from "./normalise-loops.ts";
import { isAccess, type MemoryAccess } from "./resolve-addresses.ts";

/** How often one wait may poll: a second or so of rounds, or of dispatches. */
const MAX_POLLS = { yield: 1 << 19, suspend: 1 << 14 };

export function markWaits(kernel: Kernel): void {
  markPollingLoops(kernel);
  markLockstep(kernel);
}

/** Changes the cell each time, so a loop around it is not merely waiting. */
const advances = (value: Value): boolean =>
  value.op === "atomic" && /add|crement/i.test(value.data.kind) && numberOf(value.args[1]) !== 0;

const observes = (value: Value): value is MemoryAccess =>
  (value.op === "atomic" && !advances(value)) ||
  (value.op === "load" && value.data.order !== undefined && value.data.regions?.[0].kind !== "local");

/** A read that steers the loop and is the same in every iteration can only be waiting for another thread. */
function findPoll(loop: Loop): MemoryAccess | undefined {
  const inputs = (value: Value): readonly Value[] => (value.block && loop.blocks.has(value.block) ? value.args : []);
  const conditions = [...loop.blocks].flatMap((block) => block.condition ?? []);
  const varies = (value: Value): boolean => (value.op === "phi" && value.block === loop.header) || advances(value);
  return [...closure(conditions, inputs)]
    .filter(observes)
    .find((read) => loop.blocks.has(read.block as Block) && ![...closure(read.args, inputs)].some(varies));
}

function markPollingLoops(kernel: Kernel): void {
  const { graph } = kernel;
  if (valuesWhere(graph, observes).length === 0) return;
  const dominators = DominatorTree.of(graph);
  const exit = exitOf(graph);
  const polls = new LoopForest(graph).loops.map((loop) => ({ loop, poll: findPoll(loop) }));
  const handled = new Set<Value>();
  const waits = polls.reverse().flatMap(({ loop, poll }) => {
    if (!poll || handled.has(poll)) return [];
    handled.add(poll);
    const op =
      kernel.variant.cooperative && poll.data.regions?.some(isGlobal) ? ("suspend" as const) : ("yield" as const);
    const alreadyYields = [...loop.blocks].some(
      (block) => dominators.dominates(block, loop.latches[0]) && block.values.some((value) => value.op === "barrier"),
    );
    return op === "yield" && alreadyYields ? [] : [{ loop, poll, op }];
  });

  for (const {
    loop: { header, latches },
    poll,
    op,
  } of waits) {
    const check = splitEdge(graph, latches[0], header);
    const b = new Builder(graph, splitEdge(graph, check, header));
    b.place = poll.place;
    b.perform(op);
    const count = addPhi(graph, header, { type: "u32", name: "polls" }, []);
    const next = b.add(count, 1);
    count.args = header.predecessors.map((source) => (source === b.block ? next : b.u32(0)));

    // The thread that it waits for may have faulted, and the first fault is the one reported.
    b.block = check;
    check.condition = b.and(b.ult(count, MAX_POLLS[op]), b.not(b.effect("has_faulted", "bool")));
    check.place = poll.place;
    b.block = graph.addBlock();
    link(check, b.block);
    const remedy = op === "yield" ? "; if blocks wait for each other, launch with cooperative: true" : "";
    b.fault("timeout", `timed out waiting for another thread${remedy}`);
    b.jump(exit);
    if (op === "suspend") {
      kernel.resumable = true;
      kernel.note("grid-sync", poll.place, "a wait for other blocks ends the dispatch, and the next one resumes here");
    }
  }
  orderBlocks(graph);
}

/** Code from before `__syncwarp` counts on a warp's lanes doing their volatile shared accesses in step. */
function markLockstep({ graph }: Kernel): void {
  const isVolatileShared = (value: Value): boolean =>
    isAccess(value) &&
    value.data.order === "volatile" &&
    value.data.regions?.some(({ kind }) => kind === "shared") === true;
  if (!valuesWhere(graph, isVolatileShared).some((value) => value.op === "load")) return;
  for (const block of graph.blocks) {
    const b = new Builder(graph, block);
    let inStep = false;
    for (const value of block.values.splice(0)) {
      const isStore = value.op === "store" && isVolatileShared(value);
      b.place = value.place;
      if (isStore && !inStep) b.perform("lockstep");
      block.values.push(value);
      if (isStore) b.perform("lockstep");
      inStep = isStore || value.op === "barrier" || (inStep && !isAccess(value));
    }
  }
}
