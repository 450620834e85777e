/** Turns loads, stores and atomics on bytes into operations on the elements of WGSL arrays. */
import { findCountingStores } from "../../analysis/counting-stores.ts";
import type { Compilation } from "../../compilation.ts";
import { byteInWord, elementIndex } from "../../idioms/indices.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { isAccess, type MemoryAccess, resolve, type Value } from "../../ir/ir.ts";
import { isGlobal, type MemoryArray, type MemoryPlan } from "../../ir/regions.ts";
import { rewrite } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { narrowFromWord } from "../../ir/slots.ts";
import { typeOfWords } from "../../ir/types.ts";
import { arraysOf, callRoutine, isDirect } from "./array-calls.ts";
import { AtomicForms, type RoutineCall } from "./lower-atomics.ts";

const loads = { 1: "load", 2: "load2", 4: "load4" } as const;
const stores = { 1: "store", 2: "store2", 4: "store4" } as const;

export const lowerAccesses = definePass(
  { name: "lower-accesses", needs: ["resolvedAddresses"], leaves: ["elementAccesses"] },
  (graph: Graph, compilation: Compilation, schedule: Schedule, plan: MemoryPlan): void => {
    const lowering = new AccessLowering(graph, compilation, schedule, plan);
    const coherent = [...plan.arrays.values()].some((array) => array.coherent);
    rewrite(graph, (b, value) => {
      if (value.op === "fence") return coherent ? b.call("memory_fence") : b.zero("void");
      if (value.op === "barrier" && coherent) b.call("memory_fence");
      return isAccess(value) ? lowering.lower(b, value) : undefined;
    });
  },
);

class AccessLowering {
  readonly #compilation: Compilation;
  readonly #schedule: Schedule;
  readonly #plan: MemoryPlan;
  readonly #atomics: AtomicForms;
  readonly #counted: ReadonlyMap<Value, Value>;

  constructor(graph: Graph, compilation: Compilation, schedule: Schedule, plan: MemoryPlan) {
    this.#compilation = compilation;
    this.#schedule = schedule;
    this.#plan = plan;
    this.#atomics = new AtomicForms(graph, compilation);
    this.#counted = findCountingStores(graph);
  }

  lower(b: Builder, access: MemoryAccess): Value {
    const { bytes, order } = access.data;
    const [address, stored] = access.args;
    const arrays = arraysOf(access, this.#plan);
    const call = (...[operation, ...operands]: RoutineCall): Value =>
      callRoutine(b, access, this.#plan, this.#compilation.report, operation, operands);
    if (access.op === "atomic") return call(...this.#atomics.choose(b, access));
    if (stored && bytes < 4) return call(...this.#narrowStore(b, access, arrays));

    const mayTear = ({ region }: MemoryArray): boolean => isGlobal(region) || this.#atomics.hasWideAtomics(region);
    if (bytes === 8 && order && arrays.every(({ atomic }) => atomic) && arrays.some(mayTear)) {
      const combine = stored ? intrinsics.combine64_exchange : intrinsics.combine64_or;
      return call({ routine: "update64", combine }, stored ?? b.u64(0), b.u64(0));
    }
    const words = Math.ceil(bytes / 4) as keyof typeof loads;
    // A store that passed by the lock could land in the middle of a compare-and-swap.
    const needsRoutine = !isDirect(arrays) || arrays[0].coherent || (arrays[0].locked && stored && order);
    if (stored)
      return needsRoutine
        ? call({ routine: stores[words] }, stored)
        : writeElements(b, arrays[0], address, words, stored);
    const loaded = needsRoutine ? call({ routine: loads[words] }) : readElements(b, arrays[0], address, words);
    return narrowFromWord(b, loaded, byteInWord(b, address), bytes);
  }

  #narrowStore(b: Builder, store: MemoryAccess, arrays: readonly MemoryArray[]): RoutineCall {
    const { fastForms, threads, report } = this.#compilation;
    const { bytes } = store.data;
    const [address, stored] = store.args;
    const byte = b.and(byteInWord(b, address), 3);
    const shift = b.shl(byte, 3);
    const mask = b.shl(2 ** (8 * bytes) - 1, shift);
    const inPlace = (bits: Value): Value => b.and(b.shl(bits, shift), mask);
    const isPrivate = arrays.every(({ region }) => region.kind === "local");
    if (!isPrivate) report.note("subword-store", store.place, "WGSL stores whole words; store 4 bytes or more at once");
    const isFast = fastForms && isDirect(arrays) && !isPrivate;
    const old = isFast ? this.#counted.get(store) : undefined;
    if (old) return [{ routine: "atomicXor" }, inPlace(b.xor(resolve(old), stored))];
    // In shared memory the shuffles would cost more than they save.
    if (isFast && this.#schedule.kind === "subgroups" && isGlobal(arrays[0].region)) {
      const routine = bytes === 1 ? "store8_by_subgroup" : "store16_by_subgroup";
      return [{ routine }, byte, b.extend(stored, 8 * bytes, false), b.and(b.graph.threadIndex(threads), 31)];
    }
    return [{ routine: "store_bits" }, mask, inPlace(stored)];
  }
}

/** The index, and the component if it is part of a vector, of each piece of an access of `words`. */
function piecesOf(b: Builder, array: MemoryArray, address: Value, words: number): Value[][] {
  const { width } = array;
  const first = elementIndex(b, address, 2 + Math.log2(width), array);
  if (words >= width) return Array.from({ length: words / width }, (_, index) => [b.add(first, index)]);
  const component = b.and(elementIndex(b, address, 2), width - 1);
  return Array.from({ length: words }, (_, index) => [first, b.add(component, index)]);
}

function readElements(b: Builder, array: MemoryArray, address: Value, words: number): Value {
  const component = words < array.width;
  const width = component ? 1 : array.width;
  const pieces = piecesOf(b, array, address, words).map((piece) =>
    b.emit("readElement", array.float ? "f32" : typeOfWords(width), piece, { array, component }),
  );
  return b.join(pieces.flatMap((piece) => Array.from({ length: width }, (_, word) => b.extract(piece, word))));
}

function writeElements(b: Builder, array: MemoryArray, address: Value, words: number, value: Value): Value {
  const component = words < array.width;
  const width = component ? 1 : array.width;
  piecesOf(b, array, address, words).forEach((piece, index) => {
    const element = b.join(Array.from({ length: width }, (_, word) => b.extract(value, index * width + word)));
    b.emit("writeElement", "void", [...piece, array.float ? b.asFloat(element) : element], { array, component });
  });
  return b.zero("void");
}
