/** Ties every access to the regions where it may land. */

import { findOffsetTerms } from "../analysis/offsets.ts";
import { allocationRoot, allocationRoots, findEscapes, isUntraced, Provenance, roots } from "../analysis/provenance.ts";
import type { Compilation } from "../compilation.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { isAccess, type MemoryAccess, type Value } from "../ir/ir.ts";
import type { Region } from "../ir/regions.ts";
import { rewrite, valuesWhere } from "../ir/rewrite.ts";
import type { Premises, Shader, Variant } from "../plan.ts";

const isFlat = ({ data }: MemoryAccess): boolean => data.space === "global" || data.space === "generic";

const WINDOWS = roots.shared | roots.local | roots.param;

/** Why an address with these roots must be looked up at run time, if it must. */
function whyUntraced(set: bigint, { untraced }: Variant): string | undefined {
  if (isUntraced(set)) return "this pointer cannot be traced to an argument; pass the array and an index instead";
  if (!untraced || (set & WINDOWS && !(set & allocationRoots))) return undefined;
  if (untraced === "everything") return "an argument leads outside its array; pass each array by a pointer into it";
  return set & roots.loaded && set & allocationRoots
    ? "a 64-bit offset from memory may lead to another array; store 32-bit indices instead"
    : undefined;
}

function findPremises(variant: Variant, provenance: Provenance, traced: readonly Value[]): Premises {
  const pointerOffsets = new Set(variant.pointers.map(({ offset }) => offset));
  const offsetByLoads = traced.map(provenance.of).reduce((all, set) => (set & roots.loaded ? all | set : all), 0n);
  return {
    ...findOffsetTerms(provenance.values, traced, pointerOffsets),
    unexposedAllocations: variant.pointers
      .map(({ allocation }) => allocation)
      .filter((allocation) => offsetByLoads & allocationRoot(allocation)),
  };
}

/** What the backend must know of the kernel's pointers. */
export type PointerFacts = Pick<Shader, "premises" | "escapingAllocations" | "storesDistances">;

export const resolveAddresses = definePass(
  { name: "resolve-addresses", needs: ["ssa", "placedLocals", "expandedTextures"], leaves: ["resolvedAddresses"] },
  (graph: Graph, compilation: Compilation, local: Region): PointerFacts => {
    const { variant, overflows, fastForms, report } = compilation;
    const { allocations, table, shared, param } = compilation.regions;
    const spaces = { shared, local, param };
    const escapes = findEscapes(graph, variant);
    const flat = valuesWhere(graph, isAccess).filter(isFlat);
    const addressOf = ({ args }: MemoryAccess): Value => args[0];
    const provenance = new Provenance(graph, variant, flat.map(addressOf), escapes.storesDistances);
    // The rewrite may fold an address into a new value, of which the analysis knows nothing.
    const rootsOf = new Map(flat.map((access) => [access, provenance.of(addressOf(access))]));
    const opened = new Set(valuesWhere(graph, (value) => value.op === "window").map((value) => value.data));

    const untraced = new Set<MemoryAccess>();
    for (const [access, set] of rootsOf) {
      const reason = whyUntraced(set, variant);
      if (!reason) continue;
      untraced.add(access);
      report.note("pointer-table", access.place, reason);
    }
    const premises = findPremises(variant, provenance, flat.filter((access) => !untraced.has(access)).map(addressOf));
    // A binding of one allocation would overlap that of its slab, so one untraced pointer sends all through the table.
    const usesTable = untraced.size > 0 || overflows.bindings || !fastForms;
    if (overflows.bindings) {
      report.note("pointer-table", undefined, `the kernel uses more arrays than the device has bindings`);
    }

    rewrite(graph, (b, value) => {
      if (!isAccess(value) || value.data.regions) return undefined;
      const { space } = value.data;
      let traced: Region | undefined;
      let regions: Region[] = space === "global" || space === "generic" ? [] : [spaces[space]];
      if (isFlat(value)) {
        const set = rootsOf.get(value) ?? 0n;
        const anywhere = untraced.has(value);
        const windows = (["shared", "local", "param"] as const).filter(
          (name) => space === "generic" && (anywhere ? opened.has(name) : set & roots[name]),
        );
        const named = allocations.filter((region) => set & allocationRoot(region.allocation));
        const isOneAllocation = !anywhere && windows.length === 0 && named.length === 1;
        if (usesTable && isOneAllocation && fastForms) [traced] = named;
        regions = [
          ...windows.map((name) => spaces[name]),
          ...(usesTable && (anywhere || named.length > 0) ? [table] : named),
        ];
      }
      regions = regions.filter(
        ({ kind }) => value.op === "load" || (kind !== "param" && (value.op === "store" || kind !== "local")),
      );
      if (regions.length > 1)
        report.note("generic-address", value.place, "only at run time is it known where this points");
      if (regions.length === 0) {
        b.fault("illegal-address", "illegal address: the pointer is null, freed, or not that of a writable array");
        return b.zero(value.type);
      }
      return b.amend(value, { ...value.data, regions, traced });
    });
    return { premises, escapingAllocations: escapes.allocations, storesDistances: escapes.storesDistances };
  },
);
