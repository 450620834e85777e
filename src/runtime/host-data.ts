/** Typed arrays on the host. */
import type { StructLayout } from "../ptx/layouts/layouts.ts";
import { describe } from "./checks.ts";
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

/** Undefined for the built-in typed arrays. */
export const structLayoutOf = (type: ArrayType): StructLayout | undefined => (type as { layout?: StructLayout }).layout;

/** What the address of an element must be a multiple of, as far as that is known. */
export function alignmentOfType(type: ArrayType): number {
  const layout = structLayoutOf(type);
  return layout ? (layout.align ?? 1) : type.BYTES_PER_ELEMENT;
}

export const bytesIn = (data: ArrayBufferView | ArrayBuffer): Uint8Array =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

export function checkArrayType(type: ArrayType): void {
  if (typeof type === "function" && type.BYTES_PER_ELEMENT > 0) return;
  throw new UsageError(`expected an array type such as Float32Array, not ${describe(type)}`);
}

/** Refuses to reinterpret one element type as another, unless either side is raw bytes. */
export function checkedBytes(data: ArrayBufferView | ArrayBuffer, type: ArrayType): Uint8Array {
  if (!ArrayBuffer.isView(data) && !(data instanceof ArrayBuffer)) {
    throw new UsageError(`expected a ${type.name} or raw bytes, not ${describe(data)}`);
  }
  const given = isTypedArray(data) ? typeOf(data) : Uint8Array;
  const isSame = given.name === type.name && given.BYTES_PER_ELEMENT === type.BYTES_PER_ELEMENT;
  if (!isSame && given.BYTES_PER_ELEMENT > 1 && type.BYTES_PER_ELEMENT > 1) {
    throw new UsageError(`the memory holds ${type.name} elements, not ${given.name}; view it with as(${given.name})`);
  }
  return bytesIn(data);
}
