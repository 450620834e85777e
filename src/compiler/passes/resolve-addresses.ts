/** Ties every access to the regions where it may land. */
import { allocationRoot, findEscapes, findProvenance, roots } from "../analysis/provenance.ts";
import { annotate, type Value, type ValueOf } from "../ir/ir.ts";
import type { Region } from "../ir/regions.ts";
import { rewrite, valuesWhere } from "../ir/rewrite.ts";
import type { Kernel } from "../kernel.ts";

export type MemoryAccess = ValueOf<"load" | "store" | "atomic">;

export const isAccess = (value: Value): value is MemoryAccess =>
  value.op === "load" || value.op === "store" || value.op === "atomic";

export function resolveAddresses(kernel: Kernel): void {
  const { graph, allocations, table } = kernel;
  const provenance = findProvenance(kernel);
  // The rewrite may fold an address into a new value, of which the analysis knows nothing.
  const rootsOf = new Map(valuesWhere(graph, isAccess).map((access) => [access, provenance(access.args[0])]));
  const opened = new Set(valuesWhere(graph, (value) => value.op === "window").map((value) => value.data));
  const isFlat = ({ data }: MemoryAccess): boolean => data.space === "global" || data.space === "generic";
  const isUntraced = (access: MemoryAccess): boolean =>
    ((rootsOf.get(access) ?? 0n) & (roots.anywhere | roots.bare)) !== 0n;

  const untraced = [...rootsOf.keys()].filter((access) => isFlat(access) && isUntraced(access));
  for (const { place } of untraced) {
    kernel.note(
      "pointer-table",
      place,
      "this pointer cannot be traced to an argument; pass the array and an index instead",
    );
  }
  // A binding of one allocation would overlap that of its slab, so one untraced pointer sends all through the table.
  const usesTable = untraced.length > 0 || kernel.overflows.bindings || !kernel.fastForms;
  if (kernel.overflows.bindings) {
    kernel.note("pointer-table", undefined, `the kernel uses more arrays than the device has bindings`);
  }

  rewrite(graph, (b, value) => {
    if (!isAccess(value) || value.data.regions) return undefined;
    const { space } = value.data;
    let traced: Region | undefined;
    let regions: Region[] = space === "global" || space === "generic" ? [] : [kernel[space]];
    if (isFlat(value)) {
      const set = rootsOf.get(value) ?? 0n;
      const anywhere = isUntraced(value);
      const windows = (["shared", "local", "param"] as const).filter(
        (name) => space === "generic" && (anywhere ? opened.has(name) : set & roots[name]),
      );
      const named = allocations.filter((region) => set & allocationRoot(region.allocation));
      const isOneAllocation = !anywhere && windows.length === 0 && named.length === 1;
      if (usesTable && isOneAllocation && kernel.fastForms) [traced] = named;
      regions = [
        ...windows.map((name) => kernel[name]),
        ...(usesTable && (anywhere || named.length > 0) ? [table] : named),
      ];
    }
    regions = regions.filter(
      ({ kind }) => value.op === "load" || (kind !== "param" && (value.op === "store" || kind !== "local")),
    );
    if (regions.length > 1)
      kernel.note("generic-address", value.place, "only at run time is it known where this points");
    if (regions.length === 0) {
      b.fault("illegal-address", "illegal address: the pointer is null, freed, or not that of a writable array");
      return b.zero(value.type);
    }
    annotate<MemoryAccess["op"]>(value, { regions, traced });
    return undefined;
  });
  for (const allocation of findEscapes(kernel)) kernel.escapingAllocations.add(allocation);
}
