/** Every partition deals tiles round robin: cyclic ones of one index, blocked ones so large that one round is enough. */
import { UsageError } from "../index.ts";
import { MAX_INDEX } from "./shape.ts";

/** How indices are shared out: in one run each, one at a time in turn, or `tiled` at a time in turn. */
export type Partition = "blocked" | "cyclic" | { readonly tiled: number };

/** One member's indices: `count` of them, in runs of `tile` that start at `first`, `first + stride` and so on. */
export interface Part {
  readonly first: number;
  readonly count: number;
  readonly tile: number;
  readonly stride: number;
}

/** The tile size, which is how kernels are told a partition. Blocked is 0. */
export function tileOf(partition: Partition): number {
  if (partition === "blocked") return 0;
  if (partition === "cyclic") return 1;
  const tile = partition?.tiled;
  if (Number.isInteger(tile) && tile > 0 && tile <= MAX_INDEX) return tile;
  throw new UsageError(
    `a partition is "blocked", "cyclic" or { tiled: n } with a positive integer, not ${JSON.stringify(partition)}`,
  );
}

/** How many of a part's indices are less than `bound`. */
export function countBelow({ first, tile, stride }: Omit<Part, "count">, bound: number): number {
  const beyond = Math.max(0, bound - first);
  return Math.floor(beyond / stride) * tile + Math.min(tile, beyond % stride);
}

export function partOf(partition: Partition, total: number, member: number, members: number): Part {
  const tile = Math.max(1, Math.min(total, tileOf(partition) || Math.ceil(total / members)));
  // The clamps change no index, and keep every field within 32 bits.
  const first = Math.min(total, member * tile);
  const stride = Math.max(1, Math.min(total, members * tile));
  return { first, count: countBelow({ first, tile, stride }, total), tile, stride };
}

export const indexIn = ({ first, tile, stride }: Part, position: number): number =>
  first + Math.floor(position / tile) * stride + (position % tile);
