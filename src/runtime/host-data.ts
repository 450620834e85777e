import { UsageError } from "./errors.ts";

export interface TypedArray extends ArrayBufferView {
  readonly BYTES_PER_ELEMENT: number;
  readonly length: number;
  readonly [Symbol.toStringTag]: string;
}

/** `Float32Array`, `Uint8Array` and their like. */
export interface ArrayType<T extends TypedArray = TypedArray> {
  new (length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

export const isTypedArray = (value: unknown): value is TypedArray =>
  ArrayBuffer.isView(value) && "BYTES_PER_ELEMENT" in value;

/** Node's `Buffer` counts as a `Uint8Array`. */
export const typeOf = <T extends TypedArray>(array: T): ArrayType<T> =>
  (array instanceof Uint8Array ? Uint8Array : array.constructor) as ArrayType<T>;

export const bytesIn = (data: ArrayBufferView | ArrayBuffer): Uint8Array =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

/** A value as a message names it. */
export function describe(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const name = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
}

export function checkInteger(name: string, value: unknown, minimum: number, maximum = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && (value as number) >= minimum && (value as number) <= maximum) return value as number;
  const range = maximum === Number.MAX_SAFE_INTEGER ? `of at least ${minimum}` : `from ${minimum} to ${maximum}`;
  throw new UsageError(`${name} must be an integer ${range}, not ${describe(value)}`);
}

export function checkArrayType(type: ArrayType): void {
  if (type?.BYTES_PER_ELEMENT > 0) return;
  throw new UsageError(`expected an array type such as Float32Array, not ${describe(type)}`);
}
