import { alignUp } from "../../ptx/types.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import type { LocalObject } from "../ir/ir.ts";
import { createRegion, type Region } from "../ir/regions.ts";
import { hasValue, rewrite } from "../ir/rewrite.ts";

/** Gives an address to each piece of local memory that is still in use, and returns the region that holds them. */
export const placeLocals = definePass({ name: "place-locals", leaves: ["placedLocals"] }, (graph: Graph): Region => {
  const offsets = new Map<LocalObject, number>();
  let bytes = 0;
  if (hasValue(graph, ({ op }) => op === "localAddress")) {
    rewrite(graph, (b, value) => {
      if (value.op !== "localAddress") return undefined;
      const offset = offsets.get(value.data) ?? alignUp(bytes, value.data.alignment);
      offsets.set(value.data, offset);
      bytes = Math.max(bytes, offset + value.data.size);
      return b.u32(offset);
    });
  }
  return createRegion("local", "local_memory", bytes);
});
