/** Accesses to an array of `f16`, which is the one type in WGSL that is narrower than a word. */
import { findCountingStores } from "../../analysis/counting-stores.ts";
import { findStoreRuns, isNarrowStore } from "../../analysis/store-runs.ts";
import { byteInWord, elementIndex } from "../../idioms/indices.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Graph } from "../../ir/graph.ts";
import { type MemoryAccess, needsAtomics, type Value } from "../../ir/ir.ts";
import type { MemoryArray } from "../../ir/regions.ts";
import type { Target } from "../../target.ts";

/** Counters are stored in one atomic step anyway, which costs less than splitting more stores of words. */
function isWordsWithCounters(accesses: readonly MemoryAccess[], graph: Graph): boolean {
  const narrow = accesses.filter(isNarrowStore);
  if (accesses.filter(({ op }) => op === "store").length <= 2 * narrow.length) return false;
  const counting = findCountingStores(graph);
  return narrow.every((store) => counting.has(store));
}

/** The array with elements of `f16`, if it is atomic only for its stores of halves and the device can do that. */
export function inHalves(
  array: MemoryArray,
  accesses: readonly MemoryAccess[],
  target: Target,
  graph: Graph,
): MemoryArray | undefined {
  const isPlain = (access: MemoryAccess): boolean =>
    !needsAtomics(access) || (access.op === "store" && access.data.bytes === 2 && !access.data.order);
  if (!target.halfElements || array.coherent || !accesses.every(isPlain)) return undefined;
  const widest = Math.max(...new Set(accesses.map(({ data }) => data.bytes)));
  if (widest > 4 && !target.componentStores) return undefined;
  // A thread's neighbouring halves are better gathered into words.
  if (widest > 2 && findStoreRuns(graph).some(([{ store }]) => accesses.includes(store))) return undefined;
  if (isWordsWithCounters(accesses, graph)) return undefined;
  const halves = target.componentStores ? Math.min(widest / 2, 4) : 1;
  return { ...array, atomic: false, locked: false, halves };
}

const indexOf = (b: Builder, array: MemoryArray, address: Value): Value =>
  elementIndex(b, address, 1 + Math.log2(array.halves), array);

export function readHalves(b: Builder, array: MemoryArray, address: Value, bytes: number): Value {
  const first = indexOf(b, array, address);
  const size = 2 * array.halves;
  const read = (index: number): Value =>
    b.emit("readElement", size === 8 ? "u64" : "u32", [b.add(first, index)], { array, component: false });
  if (bytes < size) {
    const element = read(0);
    const word = size === 8 ? b.select(b.eq(b.and(b.lo(address), 4), 0), b.lo(element), b.hi(element)) : element;
    const shift = b.shl(b.and(byteInWord(b, address), Math.min(size, 4) - 1), 3);
    return bytes === 4 ? word : b.extend(b.shr(word, shift), 8 * bytes, false);
  }
  const elements = Array.from({ length: bytes / size }, (_, index) => read(index));
  if (size === 8) return b.join(elements.flatMap((pair) => [b.lo(pair), b.hi(pair)]));
  if (size === 4 || bytes === 2) return b.join(elements);
  return b.join(Array.from({ length: bytes / 4 }, (_, at) => b.or(elements[2 * at], b.shl(elements[2 * at + 1], 16))));
}

export function writeHalves(b: Builder, array: MemoryArray, address: Value, bytes: number, value: Value): Value {
  const first = indexOf(b, array, address);
  const size = 2 * array.halves;
  const component = bytes < size;
  const step = component ? 2 : size;
  for (let index = 0; index < bytes / step; index++) {
    const word = (at: number): Value => b.extract(value, ((index * step) >> 2) + at);
    const piece = step === 8 ? b.pack(word(0), word(1)) : b.shr(word(0), 8 * ((index * step) & 3));
    const place = component
      ? [first, b.add(b.and(elementIndex(b, address, 1), array.halves - 1), index)]
      : [b.add(first, index)];
    b.emit("writeElement", "void", [...place, piece], { array, component });
  }
  return b.zero("void");
}
