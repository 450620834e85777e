/** Decides where each region lives and what its elements are, from how the kernel uses it. */
import { layOutModule } from "../../../ptx/layout.ts";
import { alignUp } from "../../../ptx/types.ts";
import { LoopForest } from "../../analysis/loops.ts";
import type { Compilation } from "../../compilation.ts";
import { nativeAtomics } from "../../ir/array-routines.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, isAccess, type MemoryAccess, needsAtomics } from "../../ir/ir.ts";
import { inScratch, isGlobal, type MemoryArray, type MemoryPlan, plainArray, type Region } from "../../ir/regions.ts";
import { valuesWhere } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { inHalves } from "./half-elements.ts";
import { areBlindWideExtremes, hasOnlySignedExtremes } from "./lower-atomics.ts";
import { planExchange, RESERVED_WORKGROUP_BYTES } from "./plan-exchange.ts";

/** All that WGSL promises for private variables, less room for the few others. */
const MAX_PRIVATE_BYTES = 8192 - 256;
const MAX_UNIFORM_BYTES = 65536;

type Uses = ReadonlyMap<Region, readonly MemoryAccess[]>;

const homes = {
  allocation: "storage",
  table: "storage",
  shared: "workgroup",
  system: "workgroup",
  local: "private",
  param: "arguments",
} as const;

function findUses(graph: Graph): Uses {
  const uses = new Map<Region, MemoryAccess[]>();
  for (const access of valuesWhere(graph, isAccess)) {
    for (const region of access.data.regions ?? []) if (!uses.get(region)?.push(access)) uses.set(region, [access]);
  }
  return uses;
}

const needsSwap = (access: MemoryAccess): boolean =>
  access.op === "atomic"
    ? access.data.bytes === 2 || (access.data.bytes === 4 && !nativeAtomics[access.data.kind])
    : access.op === "store" && access.data.bytes < 4;

/** Arrays of words in each region's own address space, and what the accesses ask of them. */
function describeArrays(graph: Graph, { target, fastForms, report }: Compilation, uses: Uses): MemoryArray[] {
  const fences = valuesWhere(graph, ({ op }) => op === "fence");
  const fence = fences.find(({ data }) => data === "grid") ?? fences[0];
  const written = [...uses.keys()].filter((region) => uses.get(region)?.some(({ op }) => op !== "load"));
  if (fence && written.some(isGlobal)) {
    if (fence.data === "grid" && target.workarounds.includes("refuseFences")) {
      const message = "this device does not keep the order of memory accesses between blocks, so a fence cannot work";
      throw report.error(
        "unsupported-on-webgpu",
        fence.place,
        message,
        "split it into two launches, or use the emulator",
      );
    }
    report.note("coherent-memory", fence.place, "after a fence, other blocks must see every store, so all are atomic");
  }
  return [...uses].map(([region, accesses]) => {
    const isWritten = written.includes(region);
    const coherent = fence !== undefined && isGlobal(region) && isWritten;
    const atomic = isWritten && region.kind !== "local" && (coherent || accesses.some(needsAtomics));
    const sharesBuffer = (other: Region): boolean => other.kind === "allocation" && other.buffer === region.buffer;
    const mayBeWide = target.wideExtremes && fastForms && region.kind === "allocation" && !coherent;
    const isWide =
      mayBeWide && accesses.every(({ data }) => data.regions?.length === 1) && areBlindWideExtremes(accesses, graph);
    const locked = atomic && target.workarounds.includes("lockInsteadOfSwap") && accesses.some(needsSwap);
    return {
      ...plainArray(region, homes[region.kind]),
      atomic,
      signed: atomic && fastForms && !locked && hasOnlySignedExtremes(accesses),
      width: isWide ? 2 : 1,
      coherent,
      locked,
      written: isWritten,
      unread: fastForms && !coherent && !locked && accesses.every(({ op, data }) => op === "store" && !data.order),
      writable: isWritten || (region.kind === "allocation" && written.some(sharesBuffer)),
    };
  });
}

/** Moves to the scratch buffer what does not fit its own address space, or must outlive the dispatch. */
class Spills {
  words = 0;
  readonly #compilation: Compilation;
  readonly #resumable: boolean;

  constructor(compilation: Compilation, { resumable }: Schedule) {
    this.#compilation = compilation;
    this.#resumable = resumable;
  }

  spill(array: MemoryArray, bytes?: number): MemoryArray {
    const spilled = inScratch(array, this.words, bytes);
    this.words = spilled.slot?.end ?? 0;
    return spilled;
  }

  /** `resident` is the workgroup memory that the compiler itself needs. */
  place(array: MemoryArray, { place }: MemoryAccess, resident: number): MemoryArray {
    const { target, regions, overflows, fastForms, threads, threadsPerInvocation, report } = this.#compilation;
    const { kind, bytes } = array.region;
    const mustSpill = this.#resumable || !fastForms;
    const limit = target.maxWorkgroupBytes;
    if (kind === "shared" && (mustSpill || overflows.workgroupMemory || regions.shared.bytes + resident > limit)) {
      const reason = this.#resumable ? "it must outlive the dispatch" : `the device has room for ${limit} bytes`;
      report.note("spilled-shared", place, `${bytes} bytes of shared memory live in a buffer, as ${reason}`);
      return this.spill(array);
    }
    if (kind === "local" && (mustSpill || bytes * threadsPerInvocation > MAX_PRIVATE_BYTES)) {
      report.note("spilled-local", place, `each thread's ${bytes} bytes of local memory live in a buffer`);
      return this.spill(array, alignUp(Math.max(bytes, 16), 4) * threads);
    }
    return kind === "system" && this.#resumable ? this.spill(array) : array;
  }
}

function chooseWidth(
  { target }: Compilation,
  accesses: readonly MemoryAccess[],
  loops: LoopForest,
  widths = [2, 4],
): number {
  const costAt = (width: number): number =>
    accesses.reduce((total, access) => {
      const words = Math.ceil(access.data.bytes / 4);
      if (words < width && access.op === "store" && !target.componentStores) return Infinity;
      const weight = 8 ** (loops.innermost(access.block as Block)?.depth ?? 0);
      // Picking components out of a vector costs a little more than reading scalars.
      return total + weight * (words >= width ? words / width : words * 1.5);
    }, 0);
  return widths.reduce((best, width) => (costAt(width) < costAt(best) ? width : best), 1);
}

/** Gives an array that is only ever reached directly the elements that suit its accesses. */
function chooseElements(
  graph: Graph,
  array: MemoryArray,
  accesses: readonly MemoryAccess[],
  compilation: Compilation,
  loops: LoopForest,
): MemoryArray {
  const { variant, module, options, fastForms } = compilation;
  const { region, home, atomic, writable } = array;
  if (region.kind === "table" && !atomic && fastForms)
    return { ...array, width: chooseWidth(compilation, accesses, loops, [4]) };
  const isOwn = (region.kind === "allocation" || region.kind === "shared") && home !== "scratch";
  if (!isOwn || !fastForms || accesses.some(({ data }) => data.regions?.length !== 1)) return array;
  if (atomic) return inHalves(array, accesses, compilation.target, graph) ?? array;
  if (!writable && variant.pointers.some(({ allocation, uniform }) => allocation === region.allocation && uniform)) {
    const bytes = alignUp(layOutModule(module).constants.bytes, 16);
    if (bytes <= MAX_UNIFORM_BYTES) return { ...array, home: "uniform", width: 4, bytes };
  }
  const width = chooseWidth(compilation, accesses, loops);
  return { ...array, width, float: width === 1 && !options.exact && accesses.every(({ data }) => data.float) };
}

export const planArrays = definePass(
  { name: "plan-arrays", needs: ["resolvedAddresses", "normalLoops", "expandedMatrices"] },
  (graph: Graph, compilation: Compilation, schedule: Schedule): MemoryPlan => {
    const { regions, target, variant } = compilation;
    const uses = findUses(graph);
    const described = describeArrays(graph, compilation, uses);
    const spills = new Spills(compilation, schedule);
    const counterBytes = uses.has(regions.counters) ? regions.counters.bytes : 0;

    let exchange = planExchange(graph, compilation, schedule);
    const room = target.maxWorkgroupBytes - RESERVED_WORKGROUP_BYTES - counterBytes;
    if (exchange && (schedule.resumable || exchange.array.bytes > room))
      exchange = { ...exchange, array: spills.spill(exchange.array) };
    const resident = counterBytes + (exchange?.array.home === "workgroup" ? exchange.array.bytes : 0);

    const loops = new LoopForest(graph);
    const arrays = new Map(
      described.map((array) => {
        const accesses = uses.get(array.region) ?? [];
        return [
          array.region,
          chooseElements(graph, spills.place(array, accesses[0], resident), accesses, compilation, loops),
        ];
      }),
    );
    const table = arrays.get(regions.table);
    const slabs = Array.from({ length: table ? variant.reachableBuffers : 0 }, (_, buffer) => ({
      ...(table as MemoryArray),
      region: { ...regions.table, name: `slab${buffer}`, buffer },
    }));
    return { arrays, slabs, exchange, scratchWords: spills.words };
  },
);
