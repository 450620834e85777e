import { Builder } from "./builder.ts";
import { DominatorTree } from "./dominators.ts";
import type { Graph } from "./graph.ts";
import { type Block, isPure, type Value } from "./ir.ts";

/** Reuses an equal value that dominates the insertion point. The blocks must be in order, and stay as they are. */
export class SharingBuilder extends Builder {
  readonly #dominators: DominatorTree;
  readonly #available = new Map<number, Value[]>();

  constructor(graph: Graph) {
    super(graph);
    this.#dominators = DominatorTree.of(graph);
  }

  protected override append(value: Value): Value {
    if (!isPure(value.op)) return super.append(value);
    let hash = value.op.length;
    for (const arg of value.args) hash = (Math.imul(hash, 40503) + arg.id) & 0x3fffffff;
    const candidates = this.#available.get(hash);
    const equal = candidates?.findLast(
      (other) => isSame(other, value) && this.#dominators.dominates(other.block as Block, this.block),
    );
    if (equal) return equal;
    if (!candidates?.push(value)) this.#available.set(hash, [value]);
    // Values of sibling branches never match again, and would make the search quadratic.
    if (candidates && candidates.length > 8) candidates.splice(4, 1);
    return super.append(value);
  }
}

function isSame(a: Value, b: Value): boolean {
  if (a.op !== b.op || a.type !== b.type || a.args.length !== b.args.length) return false;
  return a.args.every((arg, index) => arg === b.args[index]) && haveSameData(a, b);
}

/** Functions and pieces of local memory are told apart by identity, and other descriptions by their fields. */
export function haveSameData({ op, data }: Value, other: Value): boolean {
  if (data === other.data) return true;
  if (op === "call" || op === "localAddress" || typeof data !== "object") return false;
  return Object.entries(data).every(([key, field]) => field === Reflect.get(other.data as object, key));
}
