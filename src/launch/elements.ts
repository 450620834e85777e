import { shortestSingle } from "../ptx/float-text.ts";
import { halfBits, halfValue } from "../ptx/half-bits.ts";
import type { ElementType, Scalar, ScalarType } from "./format.ts";

/** The typed array that holds each type. Halves are held as their bits. */
export const storageOf = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
  f16: Uint16Array,
  bf16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
  ptr: BigUint64Array,
} as const satisfies Record<ElementType, unknown>;

export type FloatType = "f16" | "bf16" | "f32" | "f64";
export type Elements = InstanceType<(typeof storageOf)[ElementType]>;

export const elementTypes = Object.keys(storageOf) as ElementType[];
export const scalarTypes = elementTypes.filter((type): type is ScalarType => type !== "ptr");

export const widthOf = (type: ElementType): number => storageOf[type].BYTES_PER_ELEMENT;
export const isFloat = (type: ElementType): type is FloatType => type.includes("f");

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** Reads little-endian bytes as numbers of a type. It shares their memory where it can; halves widen to `f32`. */
export function decodeElements(type: ElementType, bytes: Uint8Array): Elements {
  const width = widthOf(type);
  const aligned = bytes.byteOffset % width === 0 ? bytes : new Uint8Array(bytes);
  const length = Math.floor(bytes.length / width);
  const stored = new storageOf[type](aligned.buffer as ArrayBuffer, aligned.byteOffset, length);
  if (type !== "f16" && type !== "bf16") return stored;
  return new Float32Array(stored as Uint16Array).map((bits) => halfValue(type, bits));
}

/** An element in the fewest digits that identify it. */
export function formatElement(type: ElementType, value: number | bigint): string {
  if (Object.is(value, -0)) return "-0";
  if (typeof value === "bigint" || !isFloat(type) || type === "f64") return String(value);
  return String(shortestSingle(value));
}

export function floatBits(type: FloatType, value: number): bigint {
  if (type === "f64") return new BigUint64Array(Float64Array.of(value).buffer)[0];
  if (type !== "f32") return BigInt(halfBits(type, value));
  single[0] = value;
  return BigInt(singleBits[0]);
}

const HEXADECIMAL = /^0x[\da-f]{1,16}$/i;
const INTEGER = /^-?(\d{1,400}|0x[\da-f]{1,16})$/i;

/** The integer that a scalar spells, if it spells one. */
export function integerOf(value: Scalar): bigint | undefined {
  if (typeof value === "number") return Number.isInteger(value) ? BigInt(value) : undefined;
  if (!INTEGER.test(value)) return undefined;
  return value.startsWith("-") ? -BigInt(value.slice(1)) : BigInt(value);
}

/** The bits of a scalar, if the type can hold it. An integer may be written signed or unsigned, as in C. */
export function scalarBits(type: ElementType, value: Scalar): bigint | undefined {
  const size = widthOf(type) * 8;
  if (isFloat(type) && !HEXADECIMAL.test(String(value))) {
    const spelled = typeof value === "number" || /^(-?\d+|NaN|-?Infinity)$/.test(value);
    return spelled ? floatBits(type, Number(value)) : undefined;
  }
  const integer = integerOf(value);
  if (integer === undefined) return undefined;
  const bits = BigInt.asUintN(size, integer);
  return bits === integer || BigInt.asIntN(size, integer) === integer ? bits : undefined;
}

/** Lays bit patterns out as little-endian elements. */
export function packBits(type: ElementType, patterns: readonly bigint[]): Uint8Array<ArrayBuffer> {
  const width = widthOf(type);
  if (width === 8) return new Uint8Array(BigUint64Array.from(patterns).buffer);
  const Words = width === 4 ? Uint32Array : width === 2 ? Uint16Array : Uint8Array;
  return new Uint8Array(new Words(patterns.map(Number)).buffer);
}

/** The bytes of a scalar that the schema has accepted. */
export const scalarBytes = (type: ElementType, value: Scalar): Uint8Array<ArrayBuffer> =>
  packBits(type, [scalarBits(type, value) ?? 0n]);
