import { bigintOf, type MemoryAccess, type Value } from "../ir/ir.ts";

/** Offsets that every thread's access lies between, from a base that all threads share. */
interface Extent {
  readonly base: Value | undefined;
  readonly first: number;
  readonly last: number;
}

const MAX_DEPTH = 8;
/** Far enough from 2^32 that sums of a few bounds cannot wrap. */
const MAX_OFFSET = 2 ** 24;

function extentOf(term: Value, depth: number): Extent | undefined {
  const [x, y] = term.args;
  const known = bigintOf(term);
  if (known !== undefined)
    return known < MAX_OFFSET ? { base: undefined, first: Number(known), last: Number(known) } : undefined;
  if (term.op === "pack" && !x.block && !y.block && y.op === "word") return { base: term, first: 0, last: 0 };
  const [left, right] =
    depth > 0 ? term.args.map((arg) => (arg.op === "phi" ? undefined : extentOf(arg, depth - 1))) : [];
  if (term.op === "zext") return left;
  if (term.op === "add" && left && right && !(left.base && right.base)) {
    return bounded({ base: left.base ?? right.base, first: left.first + right.first, last: left.last + right.last });
  }
  if ((term.op === "mul" || term.op === "shl") && left && right && !left.base && y.op === "const") {
    const factor = term.op === "mul" ? right.first : 2 ** right.first;
    return bounded({ base: undefined, first: left.first * factor, last: left.last * factor });
  }
  return term.type === "u32" ? bounded({ base: undefined, first: 0, last: term.max }) : undefined;
}

const bounded = (extent: Extent): Extent | undefined => (extent.last < MAX_OFFSET ? extent : undefined);

/** Whether one thread's `a` and another's `b` can touch the same byte. False only for fields of one small record. */
export function mayOverlap(a: MemoryAccess, b: MemoryAccess): boolean {
  if (!a.data.regions?.some((region) => b.data.regions?.includes(region))) return false;
  const [first, second] = [a, b].map(({ args: [address] }) => extentOf(address, MAX_DEPTH));
  if (!first || !second || first.base !== second.base) return true;
  return first.first < second.last + b.data.bytes && second.first < first.last + a.data.bytes;
}
