/** Turns loads, stores and atomics on bytes into operations on the elements of WGSL arrays. */
import { mayOverlap } from "../../analysis/overlap.ts";
import type { Builder } from "../../ir/builder.ts";
import { type AtomicKind, resolve, type Type, type Value, type ValueOf } from "../../ir/ir.ts";
import { isGlobal, type Region } from "../../ir/regions.ts";
import { countUses, rewrite, valuesWhere } from "../../ir/rewrite.ts";
import { narrowFromWord } from "../../ir/slots.ts";
import type { Kernel } from "../../kernel.ts";
import { isAccess, type MemoryAccess } from "../resolve-addresses.ts";
import { findCountingStores } from "./counting-stores.ts";
import { byteInWord, elementIndex } from "./indices.ts";
import { callPort, isDirect } from "./ports.ts";

const nativeAtomics: Partial<Record<AtomicKind, string>> = {
  add: "atomicAdd",
  and: "atomicAnd",
  or: "atomicOr",
  xor: "atomicXor",
  exchange: "atomicExchange",
  umin: "atomicMin",
  umax: "atomicMax",
};

export function lowerAccesses(kernel: Kernel): void {
  const lowering = new AccessLowering(kernel);
  rewrite(kernel.graph, (b, value) => {
    if (value.op === "fence") return kernel.coherent ? b.effect("memory_fence", "void") : b.zero("void");
    if (value.op === "barrier" && kernel.coherent) b.effect("memory_fence", "void");
    return isAccess(value) ? lowering.lower(b, value) : undefined;
  });
}

class AccessLowering {
  readonly #kernel: Kernel;
  readonly #uses: Uint32Array;
  /** Sums into cells that no thread looks at until the adding is over. */
  readonly #unwatched: ReadonlySet<Value>;
  readonly #wideKinds = new Map<Region, Set<AtomicKind>>();
  readonly #counted: ReadonlyMap<Value, Value>;

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
    this.#uses = countUses(kernel.graph);
    this.#counted = findCountingStores(kernel.graph);
    const accesses = valuesWhere(kernel.graph, isAccess);
    const isBlindSum = (access: MemoryAccess): boolean =>
      access.op === "atomic" && /^(?:add|floatAdd)$/.test(access.data.kind) && this.#uses[access.id] === 0;
    const watchers = accesses.filter((access) => (access.op === "atomic" ? !isBlindSum(access) : access.data.order));
    const isWatched = (sum: MemoryAccess): boolean =>
      watchers.some((watcher) => watcher.data.bytes === sum.data.bytes && mayOverlap(sum, watcher));
    this.#unwatched = new Set(accesses.filter((access) => isBlindSum(access) && !isWatched(access)));
    for (const access of accesses) {
      for (const region of access.data.regions ?? []) {
        if (access.op === "atomic" && access.data.bytes === 8) {
          this.#wideKinds.set(region, (this.#wideKinds.get(region) ?? new Set()).add(access.data.kind));
        }
      }
    }
  }

  lower(b: Builder, access: MemoryAccess): Value {
    const { regions = [], bytes, order } = access.data;
    const [address, stored] = access.args;
    const port = (operation: string, type: Type, ...operands: Value[]): Value =>
      callPort(this.#kernel, b, access.data, operation, type, address, ...operands);
    if (access.op === "atomic") return this.#atomic(b, access, port);

    const mayTear = (region: Region): boolean => region.atomic && (isGlobal(region) || this.#wideKinds.has(region));
    if (bytes === 8 && order && regions.every((region) => region.atomic) && regions.some(mayTear)) {
      const old = port(`update64_with_${stored ? "exchange" : "or"}`, "u64", stored ?? b.u64(0), b.u64(0));
      return stored ? b.zero("void") : old;
    }
    if (stored && bytes < 4) {
      const shift = b.shl(b.and(byteInWord(b, address), 3), 3);
      const mask = b.shl(2 ** (8 * bytes) - 1, shift);
      const isPrivate = regions.every(({ kind }) => kind === "local");
      if (!isPrivate)
        this.#kernel.note("subword-store", access.place, "WGSL stores whole words; store 4 bytes or more at once");
      const isFast = this.#kernel.fastForms && isDirect(regions) && !isPrivate;
      const inPlace = (bits: Value): Value => b.and(b.shl(bits, shift), mask);
      const old = isFast ? this.#counted.get(access) : undefined;
      if (old) return port("atomicXor", "void", inPlace(b.xor(resolve(old), stored)));
      // In shared memory the shuffles would cost more than they save.
      if (isFast && this.#kernel.schedule === "subgroups" && isGlobal(regions[0])) {
        const lane = b.and(b.graph.threadIndex(this.#kernel.threads), 31);
        const narrowed = b.extend(stored, 8 * bytes, false);
        return port(`store${8 * bytes}_by_subgroup`, "void", b.and(byteInWord(b, address), 3), narrowed, lane);
      }
      return port("store_bits", "void", mask, inPlace(stored));
    }

    const words = Math.ceil(bytes / 4);
    if (!isDirect(regions) || (this.#kernel.coherent && isGlobal(regions[0]) && regions[0].atomic)) {
      const size = words > 1 ? words : "";
      return stored
        ? port(`store${size}`, "void", stored)
        : narrowFromWord(b, port(`load${size}`, access.type), byteInWord(b, address), bytes);
    }
    return stored
      ? writeElements(b, regions[0], address, words, stored)
      : narrowFromWord(b, readElements(b, regions[0], address, words), byteInWord(b, address), bytes);
  }

  #atomic(
    b: Builder,
    access: ValueOf<"atomic">,
    port: (operation: string, type: Type, ...operands: Value[]) => Value,
  ): Value {
    const kernel = this.#kernel;
    const { kind, bytes, regions = [] } = access.data;
    const [address, operand, replacement = b.zero(access.type)] = access.args;
    const native = nativeAtomics[kind];
    if (bytes === 4 && native) return port(native, "u32", operand);
    if (bytes === 4 && kind === "compareExchange") return port("compare_exchange", "u32", operand, replacement);

    const isUnwatched = kernel.fastForms && this.#unwatched.has(access);
    if (isUnwatched && bytes === 8 && kind === "add") return port("add64_unseen", "u64", operand);
    if (isUnwatched && bytes === 4 && kind === "floatAdd" && !kernel.options.exact) {
      return port(kernel.target.warpSubgroups ? "add_f32_by_subgroup" : "add_f32_unseen", "u32", operand);
    }
    const combine =
      kind === "floatAdd" ? `${kind}${kernel.options.exact && bytes === 4 ? "Exact" : ""}${8 * bytes}` : kind;
    kernel.note(
      "atomic-loop",
      access.place,
      bytes === 8 ? "a 64-bit atomic takes a lock" : "WGSL lacks this atomic, so it retries a compare-and-swap",
    );
    const isOneWay = regions.every((region) => this.#wideKinds.get(region)?.size === 1);
    if (bytes === 8 && kernel.fastForms && /min|max/.test(kind) && this.#uses[access.id] === 0 && isOneWay) {
      return port(`extreme64_unseen_with_${kind}`, "u64", operand, replacement);
    }
    if (bytes === 8) return port(`update64_with_${combine}`, "u64", operand, replacement);
    if (bytes === 4) return port(`update_with_${combine}`, "u32", operand);
    return port(`update16_with_${combine}`, "u32", b.shl(b.and(byteInWord(b, address), 2), 3), operand, replacement);
  }
}

const elementTypes: Record<number, Type> = { 1: "u32", 2: "u64", 4: "u32x4" };

/** The index, and the component if it is part of a vector, of each piece of an access of `words`. */
function piecesOf(b: Builder, region: Region, address: Value, words: number): Value[][] {
  const { width } = region;
  const first = elementIndex(b, address, 2 + Math.log2(width), region);
  if (words >= width) return Array.from({ length: words / width }, (_, index) => [b.add(first, index)]);
  const component = b.and(elementIndex(b, address, 2), width - 1);
  return Array.from({ length: words }, (_, index) => [first, b.add(component, index)]);
}

function readElements(b: Builder, region: Region, address: Value, words: number): Value {
  const component = words < region.width;
  const width = component ? 1 : region.width;
  const pieces = piecesOf(b, region, address, words).map((piece) =>
    b.emit("readElement", region.float ? "f32" : elementTypes[width], piece, { region, component }),
  );
  return b.join(pieces.flatMap((piece) => Array.from({ length: width }, (_, word) => b.extract(piece, word))));
}

function writeElements(b: Builder, region: Region, address: Value, words: number, value: Value): Value {
  const component = words < region.width;
  const width = component ? 1 : region.width;
  piecesOf(b, region, address, words).forEach((piece, index) => {
    const element = b.join(Array.from({ length: width }, (_, word) => b.extract(value, index * width + word)));
    b.emit("writeElement", "void", [...piece, region.float ? b.asFloat(element) : element], { region, component });
  });
  return b.zero("void");
}
