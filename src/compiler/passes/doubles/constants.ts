/** Constant doubles, as the host's numbers. */
import { F64 } from "../../ir/formats.ts";
import { bigintOf, type Value } from "../../ir/ir.ts";

const view = new DataView(new ArrayBuffer(8));

export function doubleBits(number: number): bigint {
  view.setFloat64(0, number);
  return view.getBigUint64(0);
}

/** A NaN loses its payload. */
export function doubleOf(value: Value): number | undefined {
  const bits = bigintOf(value);
  if (bits === undefined) return undefined;
  view.setBigUint64(0, bits);
  return view.getFloat64(0);
}

export interface Parts {
  readonly sign: 1 | -1;
  /** 53 bits, of which the top one is set. */
  readonly digits: bigint;
  /** The power of two that the top bit stands for. */
  readonly power: number;
}

/** Undefined for a zero, an infinity, a NaN, and what is not constant. */
export function partsOf(value: Value): Parts | undefined {
  const bits = bigintOf(value) ?? 0n;
  const size = bits % F64.sign;
  if (size === 0n || size >= F64.infinity) return undefined;
  const sign = bits < F64.sign ? 1 : -1;
  const spare = Math.max(53 - size.toString(2).length, 0);
  const digits = ((size << BigInt(spare)) % F64.leastNormal) + F64.leastNormal;
  return { sign, digits, power: Math.max(Number(size / F64.leastNormal), 1) - spare - 1023 };
}

export function asPowerOfTwo(value: Value): Parts | undefined {
  const parts = partsOf(value);
  return parts?.digits === F64.leastNormal ? parts : undefined;
}

/** What a double is the negative of, or else the double itself. */
export const unsigned = (value: Value): Value =>
  value.op === "xor" && bigintOf(value.args[1]) === F64.sign ? value.args[0] : value;
