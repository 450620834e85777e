/**
 * How lowered code reaches memory. An address from `NULL_GUARD` up to 4 GiB is the host's own, and is used as it is.
 * Any other is far: a null pointer, a device pointer, or a pointer to memory that host and device share. For a far
 * address the code looks in a cache of pages and, on a miss, calls the import `warploom.fault`.
 */
import { Writer } from "./binary.ts";

export const NULL_GUARD = 1024;
export const PAGE_BYTES = 2 ** 16;

/** The cache has this many entries for loads, then as many for stores. */
export const CACHE_ENTRIES = 4096;
/** An entry is the complement of a far address's page number (8 bytes), then what to add to its low word (4 bytes). */
export const CACHE_ENTRY_BYTES = 16;
const SPREAD = 257;

/** Where a page's entry is, from the start of the cache. `far` below computes the same. */
export function cacheOffset(high: number, page: number, isStore: boolean): number {
  const index = (page + (high & 0xffff) * SPREAD) & (CACHE_ENTRIES - 1);
  return (index + (isStore ? CACHE_ENTRIES : 0)) * CACHE_ENTRY_BYTES;
}

export const ValueType = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, none: 0x40 } as const;
const { i32, i64, none } = ValueType;

// biome-ignore format: a table
export const Op = {
  unreachable: 0x00, if: 0x04, else: 0x05, end: 0x0b, return: 0x0f, call: 0x10,
  get: 0x20, set: 0x21, tee: 0x22, getGlobal: 0x23, load32: 0x28, load64: 0x29, size: 0x3f, grow: 0x40,
  const32: 0x41, const64: 0x42, isZero64: 0x50, equal64: 0x51, above64: 0x56,
  add32: 0x6a, multiply32: 0x6c, and32: 0x71, shiftRight32: 0x76,
  add64: 0x7c, subtract64: 0x7d, or64: 0x84, xor64: 0x85, shiftRight64: 0x88,
  wrap: 0xa7, signExtend: 0xac, zeroExtend: 0xad, prefix: 0xfc,
} as const;
export const Prefixed = { copy: 10, fill: 11 } as const;

/** The functions that lowering adds, in order. */
export const helperNames = ["far", "locate", "copy", "fill", "grow"] as const;

export interface Indices {
  readonly fault: number;
  readonly helpers: { readonly [Name in (typeof helperNames)[number]]: number };
  /** The global that holds the cache's address. */
  readonly cache: number;
}

export interface Signature {
  readonly parameters: readonly number[];
  readonly results: readonly number[];
}

/** `fault`, `far` and `locate` take an address, a size and whether it is a store, and give an address in the memory. */
export const LOCATE: Signature = { parameters: [i64, i64, i32], results: [i32] };

const const32 = (value: number): number[] => [...new Writer().byte(Op.const32).signed(value).result];
const const64 = (value: number): number[] => [...new Writer().byte(Op.const64).signed(value).result];
const indexed = (opcode: number, index: number): number[] => [...new Writer().byte(opcode).number(index).result];

// biome-ignore format: one step a line
export function helperFunctions({ fault, helpers, cache }: Indices): { signature: Signature; body: number[] }[] {
  const { get, set, tee } = Op;
  const pass = [get, 0, get, 1, get, 2];
  const [page, entry] = [3, 4];
  const far = [
    2, 1, i64, 1, i32,
    get, 0, ...const64(16), Op.shiftRight64, tee, page, Op.wrap, tee, entry,
    get, entry, ...const32(16), Op.shiftRight32, ...const32(SPREAD), Op.multiply32, Op.add32,
    ...const32(CACHE_ENTRIES - 1), Op.and32, get, 2, ...const32(CACHE_ENTRIES), Op.multiply32, Op.add32,
    ...const32(CACHE_ENTRY_BYTES), Op.multiply32, ...indexed(Op.getGlobal, cache), Op.add32, set, entry,
    // A hit needs the entry to be this page's, and the last byte to be on this page too.
    get, entry, Op.load64, 3, 0, ...const64(-1), Op.xor64, get, page, Op.equal64,
    get, 0, get, 1, Op.add64, ...const64(1), Op.subtract64, ...const64(16), Op.shiftRight64, get, page, Op.equal64,
    Op.and32, Op.if, i32, get, 0, Op.wrap, get, entry, Op.load32, 2, 8, Op.add32,
    Op.else, ...pass, ...indexed(Op.call, fault), Op.end,
  ];
  const locate = [
    0,
    get, 0, ...const64(NULL_GUARD), Op.subtract64, get, 0, Op.or64, get, 1, Op.or64,
    ...const64(32), Op.shiftRight64, Op.isZero64,
    Op.if, i32, get, 0, Op.wrap, Op.else, ...pass, ...indexed(Op.call, helpers.far), Op.end,
  ];
  const unlessEmpty = [0, get, 2, Op.isZero64, Op.if, none, Op.return, Op.end];
  const range = (local: number, isStore: number): number[] =>
    [get, local, get, 2, ...const32(isStore), ...indexed(Op.call, helpers.locate)];
  const copy = [...unlessEmpty, ...range(0, 1), ...range(1, 0), get, 2, Op.wrap, Op.prefix, Prefixed.copy, 0, 0];
  const fill = [...unlessEmpty, ...range(0, 1), get, 1, get, 2, Op.wrap, Op.prefix, Prefixed.fill, 0];
  const grow = [
    0,
    get, 0, ...const64(2 ** 16), Op.above64,
    Op.if, i64, ...const64(-1), Op.else, get, 0, Op.wrap, Op.grow, 0, Op.signExtend, Op.end,
  ];
  return [
    { signature: LOCATE, body: [...far, Op.end] },
    { signature: LOCATE, body: [...locate, Op.end] },
    { signature: { parameters: [i64, i64, i64], results: [] }, body: [...copy, Op.end] },
    { signature: { parameters: [i64, i32, i64], results: [] }, body: [...fill, Op.end] },
    { signature: { parameters: [i64], results: [i64] }, body: [...grow, Op.end] },
  ];
}
