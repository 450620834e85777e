/** The element types and operators of the kernels in kernels/numbers.cuh, and their arguments. */
import type { Struct, TypedScalar } from "../runtime/arguments.ts";
import { checkChoice, describe } from "../runtime/checks.ts";
import { UsageError } from "../runtime/errors.ts";
import type { ArrayType } from "../runtime/host-data.ts";
import type { DeviceArray } from "../runtime/memory.ts";

/** An array of numbers of 32 or 64 bits. */
export type NumberArray = Uint32Array | Int32Array | Float32Array | BigUint64Array | BigInt64Array | Float64Array;

/** Integer sums wrap. `min` and `max` are those of `Math`, so a NaN wins. */
export type Operator = "sum" | "min" | "max";

export const numberTypes: readonly ArrayType[] = [
  Uint32Array,
  Int32Array,
  Float32Array,
  BigUint64Array,
  BigInt64Array,
  Float64Array,
];

const bitsOf = ({ type }: DeviceArray): number => 8 * type.BYTES_PER_ELEMENT;
const isFloat = ({ type }: DeviceArray): boolean => type.name.startsWith("Float");
const isSigned = ({ type }: DeviceArray): boolean => !type.name.includes("Uint");

/** In the names of kernels that only move or compare an array's elements. */
export const wordOf = (array: DeviceArray): "u32" | "u64" => (bitsOf(array) === 32 ? "u32" : "u64");

/**
 * Where floats that are not ordinary go. `javascript` is a typed array's order. `nans-win` puts NaNs last even in
 * reverse. `cuda` is CUB's, in which the two zeros are equal and NaNs go by their bits.
 */
export type FloatOrder = "javascript" | "nans-win" | "cuda";

/** A `BitOrder`. */
export function bitOrder(array: DeviceArray, isReversed: boolean, floats: FloatOrder): Struct {
  const all = 2n ** BigInt(bitsOf(array)) - 1n;
  const magnitude = all >> 1n;
  const flip = (isSigned(array) ? magnitude + 1n : 0n) ^ (isReversed ? all : 0n);
  const infinity = bitsOf(array) === 32 ? 0x7f80_0000n : 0x7ff0n << 48n;
  const special = {
    javascript: [0n, infinity, isReversed ? 0n : all],
    "nans-win": [0n, infinity, all],
    cuda: [magnitude, magnitude - 1n, flip],
  }[floats];
  const masks = isFloat(array) ? [flip, magnitude, ...special] : [flip, 0n, 0n, all, 0n];
  return { struct: masks.map((mask) => (bitsOf(array) === 32 ? { u32: Number(mask) } : { u64: mask })) };
}

/** An operator on one type of element. */
export class Combiner {
  /** Ends the names of its kernels. */
  readonly name: string;
  readonly argument: Struct;
  /** The element that changes nothing. */
  readonly identity: number | bigint;
  readonly #array: DeviceArray;

  constructor(array: DeviceArray, operator: Operator = "sum") {
    checkChoice("operator", operator, ["sum", "min", "max"]);
    const isSum = operator === "sum";
    this.name = isSum ? `sum_${isFloat(array) ? "f" : "u"}${bitsOf(array)}` : `extreme_${wordOf(array)}`;
    this.argument = isSum ? { struct: [] } : bitOrder(array, operator === "min", "nans-win");
    this.#array = array;
    const [least, greatest] = rangeOf(array);
    const identity = { sum: 0, min: greatest, max: least }[operator];
    this.identity = array.type.name.startsWith("Big") ? BigInt(identity) : Number(identity);
  }

  /** A starting value as an argument. */
  initial(value: number | bigint = this.identity): TypedScalar {
    const array = this.#array;
    const [least, greatest] = rangeOf(array);
    const isInteger = typeof value === "bigint" || Number.isSafeInteger(value);
    if (isFloat(array) ? typeof value !== "number" : !isInteger || value < least || value > greatest)
      throw new UsageError(`initial must be an element of a ${array.type.name}, not ${describe(value)}`);
    return { [isFloat(array) ? `f${bitsOf(array)}` : wordOf(array)]: value } as TypedScalar;
  }
}

function rangeOf(array: DeviceArray): [number, number] | [bigint, bigint] {
  if (isFloat(array)) return [-Infinity, Infinity];
  const count = 2n ** BigInt(bitsOf(array));
  return isSigned(array) ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}
