/** The launches of include/warploom/algorithms/radix_sort.cuh. */
import type { Struct } from "../runtime/arguments.ts";
import { checkChoice, checkInteger } from "../runtime/checks.ts";
import type { Context } from "../runtime/context.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Module } from "../runtime/module.ts";
import { type Call, checkApart, checkBoolean } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/sort.ptx?raw";
import { bitOrder, type NumberArray, numberTypes, wordOf } from "./numbers.ts";

export interface SortArguments {
  /** Sorted in place and stably, in the order of a typed array's `sort`. */
  readonly keys: DeviceArray<NumberArray>;
  /** One for each key, which moves with it. */
  readonly values?: DeviceArray<NumberArray>;
  readonly descending?: boolean;
  /** Only the keys' bits from `beginBit` up to `endBit` are compared. Each 8 bits take a pass. */
  readonly beginBit?: number;
  readonly endBit?: number;
  /** With `"cuda"`, floats have CUB's order: the two zeros are equal, and NaNs go to either end by their sign. */
  readonly order?: "javascript" | "cuda";
}

const DIGIT_BITS = 8;
/** A block has a thread for each. */
const DIGITS = 2 ** DIGIT_BITS;
const TILE_ITEMS = 3840;
const WANTED_GROUPS = 1024;

/** `radix::Counts`. */
function countsFor(call: Call, tiles: number): { groups: number; counts: Struct } {
  const groupTiles = Math.ceil(tiles / WANTED_GROUPS);
  const groups = Math.ceil(tiles / groupTiles);
  const levels = [tiles, groups, 1].map((rows) => call.scratch(Uint32Array, rows * DIGITS));
  return { groups, counts: { struct: [...levels, { u32: groups }, { u32: groupTiles }] } };
}

function sort(module: Module, call: Call, args: SortArguments): void {
  const keys = call.array("keys", args.keys, numberTypes);
  const { length } = keys;
  const values =
    args.values === undefined ? undefined : call.array("values", args.values, numberTypes, length).subarray(0, length);
  checkApart({ keys, values });
  checkChoice("order", args.order ?? "javascript", ["javascript", "cuda"]);
  const order = bitOrder(keys, checkBoolean("descending", args.descending), args.order ?? "javascript");
  const keyBits = 8 * keys.type.BYTES_PER_ELEMENT;
  const beginBit = checkInteger("beginBit", args.beginBit ?? 0, 0, keyBits);
  const endBit = checkInteger("endBit", args.endBit ?? keyBits, beginBit, keyBits);
  if (length < 2) return;

  const tiles = Math.ceil(length / TILE_ITEMS);
  const { groups, counts } = countsFor(call, tiles);
  const launch = (name: string, grid: number, ...rest: Parameters<Call["launch"]>[2]): void =>
    call.launch(module.kernel(name), { grid, block: DIGITS }, [...rest, counts]);
  const arrays: DeviceArray[] = values ? [keys, values] : [keys];
  let [from, to] = [arrays, arrays.map(({ type }) => call.scratch(type, length))];
  for (let shift = beginBit; shift < endBit; shift += DIGIT_BITS) {
    const mask = 2 ** Math.min(DIGIT_BITS, endBit - shift) - 1;
    const digit = { struct: [...order.struct, { u32: shift }, { u32: mask }] };
    launch(`count_${wordOf(keys)}`, groups, from[0], length, digit);
    launch("sum", DIGITS);
    const scatter = `scatter_${wordOf(keys)}_${values ? wordOf(values) : "alone"}`;
    launch(scatter, tiles, { struct: from }, { struct: to }, length, digit);
    [from, to] = [to, from];
  }
  if (from !== arrays) for (const [index, array] of arrays.entries()) call.copy(array, from[index]);
}

export async function load(context: Context): Promise<{ sort: Algorithm<SortArguments> }> {
  // With its scalars compiled in, the scatter was slower on NVIDIA's driver in most of the forms that were tried.
  const module = await context.loadModule({ ptx, file: "sort.ptx", specialize: false });
  const names = ["keys", "values", "descending", "beginBit", "endBit", "order"] as const;
  return { sort: defineAlgorithm<SortArguments>(context, "sort", names, (call, args) => sort(module, call, args)) };
}
