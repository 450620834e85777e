import { bitsOf, isSigned, type ScalarType } from "../../ptx/types.ts";
import type { Step } from "../machine/state.ts";
import type { Decoder } from "./decoder.ts";
import { HIGH } from "./layout.ts";

const signedLong = new BigInt64Array(1);
const unsignedLong = new BigUint64Array(signedLong.buffer);
const halves = new Int32Array(signedLong.buffer);

export function joinWords(low: number, high: number, signed = false): bigint {
  halves[0] = low;
  halves[1] = high;
  return signed ? signedLong[0] : unsignedLong[0];
}

/** The low and the high word of a value, valid until the next call. */
export function splitWords(value: bigint): Int32Array {
  signedLong[0] = value;
  return halves;
}

/** Reads a lane's integer from a column that `Decoder.integer` gave. */
export function readInteger(words: Int32Array, at: number, type: ScalarType): bigint {
  if (bitsOf(type) === 64) return joinWords(words[at], words[at + HIGH], isSigned(type));
  return BigInt(isSigned(type) ? words[at] : words[at] >>> 0);
}

export function writeInteger(words: Int32Array, at: number, isLong: boolean, value: bigint): void {
  signedLong[0] = value;
  words[at] = halves[0];
  if (isLong) words[at + HIGH] = halves[1];
}

export function limitsOf(bits: number, signed: boolean): [least: bigint, most: bigint] {
  const size = 1n << BigInt(signed ? bits - 1 : bits);
  return [signed ? -size : 0n, size - 1n];
}

export const clamp = <T extends number | bigint>(value: T, least: T, most: T): T =>
  value < least ? least : value > most ? most : value;

/** The general and slow way to compute an integer: from the exact values of the operands after the first. */
export function mapExact(
  x: Decoder,
  compute: (a: bigint, b: bigint, c: bigint, e: bigint) => bigint,
  result: ScalarType = x.type,
  types: readonly ScalarType[] = x.operands.slice(1).map(() => x.type),
): Step {
  const d = x.widenedTarget(0, result);
  const columns = types.map((type, index) => x.integer(index + 1, type));
  const isLong = bitsOf(result) === 64;
  const values: bigint[] = [];
  return ({ words }, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      for (let index = 0; index < columns.length; index++)
        values[index] = readInteger(words, columns[index] + l, types[index]);
      writeInteger(words, d + l, isLong, compute(values[0], values[1], values[2], values[3]));
    }
  };
}
