/** Makes explicit the waiting that PTX leaves to the hardware's scheduler. Needs normalised loops. */
import { findWaits } from "../analysis/waits.ts";
import { Builder } from "../ir/builder.ts";
import { annotate, type Value } from "../ir/ir.ts";
import { isGlobal } from "../ir/regions.ts";
import { valuesWhere } from "../ir/rewrite.ts";
import type { Kernel } from "../kernel.ts";
import { isAccess } from "./resolve-addresses.ts";
import { watchWaits } from "./sync/watch-waits.ts";

export function markWaits(kernel: Kernel): void {
  markLockstep(kernel);
  const found = findWaits(kernel.graph);
  // A plain load of global memory may be served from a cache for ever.
  for (const poll of found.waits.flatMap(({ polls, hasBarrier }) => (hasBarrier ? [] : polls))) {
    if (poll.op === "load" && !poll.data.order && poll.data.regions?.some(isGlobal))
      annotate(poll, { order: "ordered" });
  }
  watchWaits(kernel, found);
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
