/**
 * Where whole warps are sure to store bytes or halves in lane order from the start of a word, the lanes that share a
 * word swap their parts and all store the whole of it. That takes no test, and an array with no other narrow stores
 * stays plain.
 */
import { Divergence } from "../../analysis/divergence.ts";
import { linearAddress } from "../../analysis/linear-addresses.ts";
import { arrayOf, isNarrowStore } from "../../analysis/store-runs.ts";
import type { Compilation } from "../../compilation.ts";
import { exitOf } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import { trailingZeros } from "../../ir/facts.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Block, Value, ValueOf } from "../../ir/ir.ts";
import { rewrite, valuesWhere } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";

function fillsWords(store: ValueOf<"store">, divergence: Divergence): boolean {
  const block = store.block as Block;
  const { terms, offset } = linearAddress(store.args[0]);
  const varying = terms.filter(([term, factor]) => {
    const spread = divergence.seenFrom(term, block);
    return (spread !== "block" && spread !== "warp") || term.lowZeros + trailingZeros(factor) < 2;
  });
  if (divergence.splitsWarps.has(block) || offset % 4 !== 0 || varying.length !== 1) return false;
  const [[term, factor]] = varying;
  return factor === store.data.bytes && divergence.seenFrom(term, block) === "lane";
}

export const joinLanes = definePass(
  { name: "join-lanes", needs: ["resolvedAddresses", "normalLoops"] },
  (graph: Graph, { target, threads }: Compilation, schedule: Schedule): void => {
    const isCandidate = (store: ValueOf<"store">): boolean =>
      !store.data.order &&
      (arrayOf(store)?.kind ?? "local") !== "local" &&
      !(store.data.bytes === 2 && target.halfElements);
    const candidates = valuesWhere(graph, isNarrowStore).filter(isCandidate);
    if (schedule.kind !== "subgroups" || schedule.hasPhases || threads % 32 !== 0 || candidates.length === 0) return;
    const divergence = new Divergence(graph, exitOf(graph));
    const joined = new Set<Value>(candidates.filter((store) => fillsWords(store, divergence)));
    rewrite(graph, (b, value) => {
      if (value.op !== "store" || !joined.has(value)) return undefined;
      const { bytes } = value.data;
      const [address, stored] = value.args;
      const byte = b.and(b.mul(graph.threadIndex(threads), bytes), 3);
      const bits = b.shl(b.extend(stored, 8 * bytes, false), b.shl(byte, 3));
      const back = b.sub(0, byte);
      const start = b.add(address, address.type === "u64" ? b.sext(back) : back);
      b.store({ ...value.data, bytes: 4 }, start, b.call(bytes === 1 ? "quad_union" : "pair_union", bits));
      return b.zero("void");
    });
  },
);
