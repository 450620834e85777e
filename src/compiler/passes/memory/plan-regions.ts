/** Decides where each region lives and what its elements are, from how the kernel uses it. */
import { layOutModule } from "../../../ptx/layout.ts";
import { alignUp } from "../../../ptx/types.ts";
import { LoopForest } from "../../analysis/loops.ts";
import type { Block } from "../../ir/ir.ts";
import { isGlobal, type Region } from "../../ir/regions.ts";
import { valuesWhere } from "../../ir/rewrite.ts";
import type { Kernel } from "../../kernel.ts";
import { isAccess, type MemoryAccess } from "../resolve-addresses.ts";
import { planExchange } from "../sync/exchange.ts";

/** All that WGSL promises for private variables, less room for the few others. */
const MAX_PRIVATE_BYTES = 8192 - 256;
const MAX_UNIFORM_BYTES = 65536;

export function planRegions(kernel: Kernel): void {
  const { graph } = kernel;
  const uses = new Map<Region, MemoryAccess[]>();
  for (const access of valuesWhere(graph, isAccess)) {
    for (const region of access.data.regions ?? []) if (!uses.get(region)?.push(access)) uses.set(region, [access]);
  }
  const [fence] = valuesWhere(graph, (value) => value.op === "fence");
  for (const [region, accesses] of uses) {
    region.used = true;
    region.written = accesses.some(({ op }) => op !== "load");
    const needsAtomics = ({ op, data }: MemoryAccess): boolean =>
      op === "atomic" || data.order !== undefined || (op === "store" && data.bytes < 4);
    const isFenced = fence !== undefined && isGlobal(region) && region.written;
    region.atomic = region.written && region.kind !== "local" && (isFenced || accesses.some(needsAtomics));
    kernel.coherent ||= isFenced;
  }
  if (kernel.coherent)
    kernel.note("coherent-memory", fence.place, "after a fence, other blocks must see every store, so all are atomic");

  const writtenBuffers = new Set(
    kernel.allocations.filter(({ written }) => written).map((region) => kernel.bufferOf(region)),
  );
  for (const region of uses.keys()) {
    region.writable = region.kind === "allocation" ? writtenBuffers.has(kernel.bufferOf(region)) : region.written;
  }

  planExchange(kernel);
  placeRegions(kernel, (region) => uses.get(region)?.[0]);
  const loops = new LoopForest(graph);
  const weightOf = (access: MemoryAccess): number => 8 ** (loops.innermost(access.block as Block)?.depth ?? 0);
  for (const [region, accesses] of uses) {
    const isPlainArray = (region.kind === "allocation" || region.kind === "shared") && region.spilledAt === undefined;
    if (!isPlainArray || region.atomic || !kernel.fastForms || accesses.some(({ data }) => data.regions?.length !== 1))
      continue;
    if (fitsUniformBuffer(kernel, region)) {
      Object.assign(region, {
        uniform: true,
        width: 4,
        bytes: alignUp(layOutModule(kernel.module).constants.bytes, 16),
      });
      continue;
    }
    region.width = chooseWidth(kernel, accesses, weightOf);
    region.float = region.width === 1 && !kernel.options.exact && accesses.every(({ data }) => data.float);
  }
}

function fitsUniformBuffer({ variant, module }: Kernel, { allocation, writable }: Region): boolean {
  const isOffered = variant.pointers.some((pointer) => pointer.allocation === allocation && pointer.uniform);
  return isOffered && !writable && layOutModule(module).constants.bytes <= MAX_UNIFORM_BYTES;
}

/** Gives a region a place in the block's slot of the scratch buffer. */
export function spill(kernel: Kernel, region: Region, bytes: number): void {
  region.spilledAt = kernel.scratchWords;
  kernel.scratchWords += alignUp(Math.max(bytes, 4), 16) / 4;
}

function placeRegions(kernel: Kernel, firstUse: (region: Region) => MemoryAccess | undefined): void {
  const { shared, local, exchange, counters, target, resumable, overflows } = kernel;
  const limit = target.maxWorkgroupBytes;
  const spillsExchange = exchange.bytes + counters.bytes > limit - 256;
  const resident = counters.bytes + (spillsExchange ? 0 : exchange.bytes);
  if (exchange.used && (resumable || spillsExchange)) spill(kernel, exchange, exchange.bytes);
  if (counters.used && resumable) spill(kernel, counters, counters.bytes);
  if (shared.used && (resumable || overflows.workgroupMemory || !kernel.fastForms || shared.bytes + resident > limit)) {
    spill(kernel, shared, shared.bytes);
    const reason = resumable ? "it must outlive the dispatch" : `the device has room for ${limit} bytes`;
    kernel.note(
      "spilled-shared",
      firstUse(shared)?.place,
      `${shared.bytes} bytes of shared memory live in a buffer, as ${reason}`,
    );
  }
  if (local.used && (resumable || !kernel.fastForms || local.bytes * kernel.threadsPerInvocation > MAX_PRIVATE_BYTES)) {
    spill(kernel, local, alignUp(Math.max(local.bytes, 16), 4) * kernel.threads);
    kernel.note(
      "spilled-local",
      firstUse(local)?.place,
      `each thread's ${local.bytes} bytes of local memory live in a buffer`,
    );
  }
}

function chooseWidth(
  { target }: Kernel,
  accesses: readonly MemoryAccess[],
  weightOf: (access: MemoryAccess) => number,
): number {
  const costAt = (width: number): number =>
    accesses.reduce((total, access) => {
      const words = Math.ceil(access.data.bytes / 4);
      if (words < width && access.op === "store" && !target.componentStores) return Infinity;
      // Picking components out of a vector costs a little more than reading scalars.
      return total + weightOf(access) * (words >= width ? words / width : words * 1.5);
    }, 0);
  return [2, 4].reduce((best, width) => (costAt(width) < costAt(best) ? width : best), 1);
}
