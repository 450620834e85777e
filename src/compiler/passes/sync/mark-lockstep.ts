import { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { isAccess, type Value } from "../../ir/ir.ts";
import { hasValue } from "../../ir/rewrite.ts";

const isVolatileShared = (value: Value): boolean =>
  isAccess(value) &&
  value.data.order === "volatile" &&
  value.data.regions?.some(({ kind }) => kind === "shared") === true;

/** Code from before `__syncwarp` counts on a warp's lanes doing their volatile shared accesses in step. */
export const markLockstep = definePass(
  { name: "mark-lockstep", needs: ["resolvedAddresses"] },
  (graph: Graph): void => {
    if (!hasValue(graph, (value) => value.op === "load" && isVolatileShared(value))) return;
    for (const block of graph.blocks) {
      const b = new Builder(graph, block);
      let inStep = false;
      for (const value of block.values.splice(0)) {
        const isStore = value.op === "store" && isVolatileShared(value);
        b.place = value.place;
        if (isStore && !inStep) b.perform("lockstep");
        b.adopt(value);
        if (isStore) b.perform("lockstep");
        inStep = isStore || value.op === "barrier" || (inStep && !isAccess(value));
      }
    }
  },
);
