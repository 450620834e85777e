import { Attribute, Operation } from "./dwarf.ts";
import type { Entry } from "./entries.ts";
import { Cursor, type Sections } from "./sections.ts";

/** From one label of a function's code up to another. */
export interface LabelRange {
  readonly from: string;
  readonly to: string;
}

/** `unknown` is a value that has been optimised out, or whose place is too intricate to be read here. */
export type Home =
  | { readonly kind: "memory"; readonly symbol: string; readonly offset: number }
  | { readonly kind: "register"; readonly name: string }
  | { readonly kind: "constant"; readonly bits: bigint }
  | { readonly kind: "unknown" };

/** One home for all of a variable's life, or one after another. */
export type VariableLocation =
  Home | { readonly kind: "list"; readonly homes: readonly (LabelRange & { home: Home })[] };

const UNKNOWN: Home = { kind: "unknown" };

/** PTX has no fixed registers, so the number of one is its name's characters. */
function registerName(number: bigint): string {
  let name = "";
  for (let rest = number; rest > 0n; rest >>= 8n) name = String.fromCharCode(Number(rest & 0xffn)) + name;
  return name;
}

function readExpression(cursor: Cursor): Home {
  const operation = cursor.isAtEnd ? undefined : cursor.byte();
  let home = UNKNOWN;
  if (operation === Operation.regx) home = { kind: "register", name: registerName(cursor.variable()) };
  else if (operation === Operation.constu || operation === Operation.consts) {
    home = { kind: "constant", bits: cursor.variable(operation === Operation.consts) };
    if (!cursor.isAtEnd && cursor.byte() !== Operation.stackValue) return UNKNOWN;
  } else if (operation === Operation.addr) {
    let { symbol = "", offset } = cursor.address();
    while (!cursor.isAtEnd) {
      if (cursor.byte() !== Operation.plusUconst) return UNKNOWN;
      offset += cursor.variable();
    }
    home = { kind: "memory", symbol, offset: Number(BigInt.asIntN(32, offset)) };
  }
  return cursor.isAtEnd ? home : UNKNOWN;
}

/** Pairs of labels up to a pair of zeros. `finish` reads what follows each pair. */
export function readRanges<T>(cursor: Cursor, finish: (range: LabelRange) => T): T[] {
  const ranges: T[] = [];
  for (;;) {
    const [from, to] = [cursor.address().symbol, cursor.address().symbol];
    if (from === undefined || to === undefined) return ranges;
    ranges.push(finish({ from, to }));
  }
}

export function readLocation(entry: Entry, { byName }: Sections): VariableLocation {
  const constant = entry.get(Attribute.constValue);
  if (typeof constant === "bigint") return { kind: "constant", bits: constant };
  if (constant instanceof Cursor) {
    const cursor = constant.copy();
    let bits = 0n;
    for (let shift = 0n; shift < 128n && !cursor.isAtEnd; shift += 8n) bits |= BigInt(cursor.byte()) << shift;
    return cursor.isAtEnd ? { kind: "constant", bits } : UNKNOWN;
  }
  const location = entry.get(Attribute.location);
  if (location instanceof Cursor) return readExpression(location.copy());
  if (typeof location !== "bigint" || location < 0n) return UNKNOWN;
  const cursor = new Cursor(byName.get(".debug_loc"), Number(location));
  const homes = readRanges(cursor, (range) => ({ ...range, home: readExpression(cursor.take(cursor.unsigned(2))) }));
  return { kind: "list", homes };
}
