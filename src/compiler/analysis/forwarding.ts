/** The stores whose value a shader compiler may hand to a later load, without reading memory. Needs resolved addresses. */
import type { Graph } from "../ir/graph.ts";
import type { Block, Value, ValueOf } from "../ir/ir.ts";
import { valuesWhere } from "../ir/rewrite.ts";

/** For each load that has any. */
export type ForwardedStores = ReadonlyMap<Value, readonly Value[]>;

/** How many blocks are searched for one load. */
const MAX_BLOCKS = 64;

const isPlain = (value: Value): value is ValueOf<"load" | "store"> =>
  (value.op === "load" || value.op === "store") && !value.data.order;

/** Follows each path backwards from the load, as far as a barrier or a store to the same address. */
function searchFrom(load: ValueOf<"load" | "store">): Value[] {
  const found = new Set<Value>();
  const reached = new Set<Block>();
  const endsSearch = (value: Value): boolean =>
    value.op === "barrier" ||
    (value.op === "store" && value.args[0] === load.args[0] && value.data.regions?.[0] === load.data.regions?.[0]);
  const search = ({ predecessors }: Block, values: readonly Value[]): void => {
    const last = values.findLast(endsSearch);
    if (!last && reached.size < MAX_BLOCKS) for (const source of predecessors) reached.add(source);
    if (last && isPlain(last)) found.add(last);
  };
  const home = load.block as Block;
  search(home, home.values.slice(0, home.values.indexOf(load)));
  for (const block of reached) search(block, block.values);
  return [...found];
}

export function findForwardedStores(graph: Graph): ForwardedStores {
  // Most loads have no store before them, which is quicker to see.
  const storedTo = new Set<Value>();
  const found = new Map<Value, Value[]>();
  for (const access of valuesWhere(graph, isPlain)) {
    if (access.op === "store") storedTo.add(access.args[0]);
    const stores = access.op === "load" && storedTo.has(access.args[0]) ? searchFrom(access) : [];
    if (stores.length > 0) found.set(access, stores);
  }
  return found;
}
