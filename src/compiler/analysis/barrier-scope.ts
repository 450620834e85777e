import { closure } from "../ir/cfg.ts";
import type { Block, Value } from "../ir/ir.ts";
import { isGlobal, type Region } from "../ir/regions.ts";
import type { Kernel } from "../kernel.ts";
import { isAccess } from "../passes/resolve-addresses.ts";

/**
 * The barriers that must order storage buffers too: those with accesses to one written buffer on both sides. In the
 * phase loop there is just one barrier, which stands for all.
 */
export function findStorageBarriers(kernel: Kernel): Set<Value> {
  const { blocks } = kernel.graph;
  const found = new Set<Value>();
  const isBarrier = ({ op }: Value): boolean =>
    op === "barrier" || op === "warpSync" || op === "lockstep" || op === "yield";
  if (!blocks.some((block) => block.values.some(isBarrier))) return found;
  const isStorage = (region: Region): boolean =>
    region.written && (isGlobal(region) || (region.spilledAt !== undefined && region.kind !== "local"));

  for (const region of [...kernel.allocations, kernel.table, kernel.shared, kernel.counters].filter(isStorage)) {
    const touches = (value: Value): boolean => isAccess(value) && value.data.regions?.includes(region) === true;
    const users = blocks.filter((block) => block.values.some(touches));
    const spread = (next: (block: Block) => Block[]): Set<Block> => closure(users.flatMap(next), next);
    const [after, before] = [spread((block) => block.successors), spread((block) => block.predecessors)];
    for (const block of blocks) {
      const first = after.has(block) ? 0 : block.values.findIndex(touches);
      const last = before.has(block) ? block.values.length : block.values.findLastIndex(touches);
      if (first >= 0 && last >= 0)
        for (const value of block.values.slice(first, last)) if (isBarrier(value)) found.add(value);
    }
  }
  return found;
}
