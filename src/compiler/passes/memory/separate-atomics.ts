/**
 * In WGSL an array is atomic as a whole. Direct3D then makes every access to it an interlocked one, and no device can
 * read it in vectors. So where bounds on the addresses prove that the atomics of shared memory all lie to one side of a
 * cut, each side becomes an array of its own.
 */
import { alignUp } from "../../../ptx/types.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { isAccess, type MemoryAccess, needsAtomics } from "../../ir/ir.ts";
import { createRegion, type Region } from "../../ir/regions.ts";
import { rewrite, valuesWhere } from "../../ir/rewrite.ts";

/** Each side keeps the alignment of the widest access. */
const ALIGNMENT = 16;

const startOf = ({ args: [address] }: MemoryAccess): number => address.min;
const endOf = ({ args: [address], data }: MemoryAccess): number => address.max + data.bytes;

/** The offsets that have accesses on both sides, and none across. */
function findCuts(accesses: readonly MemoryAccess[], bytes: number): number[] {
  const cuts: number[] = [];
  let reached = 0;
  for (const access of accesses.toSorted((a, b) => startOf(a) - startOf(b))) {
    if (reached > 0 && reached <= startOf(access) && reached < bytes) cuts.push(reached);
    reached = Math.max(reached, alignUp(endOf(access), ALIGNMENT));
  }
  return cuts;
}

/** The cut that leaves the most bytes plain. */
function chooseCut(accesses: readonly MemoryAccess[], bytes: number): number | undefined {
  const atomics = accesses.filter(needsAtomics);
  if (atomics.length === 0 || accesses.some(({ data }) => data.space !== "shared")) return undefined;
  const cuts = findCuts(accesses, bytes);
  const below = cuts.findLast((cut) => atomics.every((access) => startOf(access) >= cut));
  const above = cuts.find((cut) => atomics.every((access) => endOf(access) <= cut));
  return (below ?? 0) >= bytes - (above ?? bytes) ? below : above;
}

export const separateAtomics = definePass(
  { name: "separate-atomics", needs: ["resolvedAddresses"] },
  (graph: Graph, shared: Region): void => {
    const accesses = valuesWhere(graph, isAccess).filter(({ data }) => data.regions?.includes(shared));
    const cut = chooseCut(accesses, shared.bytes);
    if (cut === undefined) return;
    const low = createRegion("shared", "shared_low", cut);
    const high = createRegion("shared", "shared_high", shared.bytes - cut);
    const sides = new Map(accesses.map((access) => [access, startOf(access) < cut ? low : high]));
    rewrite(graph, (b, value) => {
      const side = isAccess(value) && sides.get(value);
      if (!side) return undefined;
      if (side === high) value.args[0] = b.sub(value.args[0], cut);
      return b.amend(value, { ...value.data, regions: [side] });
    });
  },
);
