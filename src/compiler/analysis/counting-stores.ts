import type { Graph } from "../ir/graph.ts";
import { hasEffect, numberOf, type Value } from "../ir/ir.ts";

function unextended(value: Value): Value {
  const [source, amount] = value.args;
  if (value.op === "sar" && source.op === "shl" && source.args[1] === amount) return source.args[0];
  return value.op === "and" && (numberOf(amount) === 0xff || numberOf(amount) === 0xffff) ? source : value;
}

/**
 * The narrow stores that write back a sum with what was just loaded from the same address, each with that load. A
 * second thread doing so at the same time would lose counts, so the bytes are this thread's alone and still hold what
 * it loaded: flipping the bits that differ then stores them in one step.
 */
export function findCountingStores(graph: Graph): Map<Value, Value> {
  const found = new Map<Value, Value>();
  for (const block of graph.blocks) {
    const fresh = new Set<Value>();
    for (const value of block.values) {
      if (value.op === "load" && !value.data.order) fresh.add(value);
      if (value.op === "store" && value.data.bytes < 4 && !value.data.order) {
        const [address, stored] = value.args;
        const isOwn = (term: Value): boolean =>
          fresh.has(term) &&
          term.op === "load" &&
          term.args[0] === address &&
          term.data.bytes === value.data.bytes &&
          term.data.space === value.data.space;
        const sum = unextended(stored);
        const load = sum.op === "add" ? sum.args.map(unextended).find(isOwn) : undefined;
        if (load) found.set(value, load);
      }
      if (hasEffect(value)) fresh.clear();
    }
  }
  return found;
}
