/** Arrays of structs on the host. They stand wherever a typed array does, so the rest of the runtime sees only bytes. */
import type { StructLayout } from "../ptx/layouts/layouts.ts";
import { checkChoice, checkInteger, describe } from "./checks.ts";
import { UsageError } from "./errors.ts";
import { type ArrayType, bytesIn, type TypedArray } from "./host-data.ts";
import { type Destination, loadValue, storeAddress, storeValue } from "./layout-values.ts";
import type { DeviceArray } from "./memory.ts";

declare const isStructValue: unique symbol;

/** What the generated type of each struct extends, so that only a parameter of that type takes a plain object. */
export interface StructValue {
  readonly [isStructValue]?: never;
}

/** A pointer into an array whose type has one of these names, such as `"Float32Array"` or that of a struct. */
export type Pointer<Name extends string = string> =
  DeviceArray<TypedArray & { readonly [Symbol.toStringTag]: Name }> | bigint | null;

/** What reading gives for a value that is written as `T`: one form of the several that writing takes. */
type Loaded<T> = unknown extends T
  ? unknown
  : bigint extends T
    ? bigint
    : T extends number | boolean
      ? T
      : T extends readonly unknown[] | undefined
        ? never
        : number extends keyof T
          ? Loaded<T[number & keyof T]>[]
          : { -readonly [Name in keyof T & string]-?: Loaded<T[Name]> };

/** Structs in host memory, laid out as a kernel expects them. */
export interface StructArray<Value = unknown, Name extends string = string, Read = Loaded<Value>>
  extends TypedArray,
    Iterable<Read> {
  readonly [Symbol.toStringTag]: Name;
  /** A copy of one struct, as a plain object. */
  get(index: number): Read;
  /** Replaces one struct. Every field must be given. */
  set(index: number, value: Value): void;
}

/** Is to a struct what `Float32Array` is to `float`. Its `BYTES_PER_ELEMENT` is the struct's `sizeof`. */
export interface StructType<Value = unknown, Name extends string = string, Read = Loaded<Value>>
  extends ArrayType<StructArray<Value, Name, Read>> {
  from(values: Iterable<Value>): StructArray<Value, Name, Read>;
  /** An array of one struct is also the argument for a parameter of that struct. */
  of(...values: Value[]): StructArray<Value, Name, Read>;
  /** In bytes. */
  offsetOf(field: string): number;
}

export function structTypeOf(layout: StructLayout): StructType {
  const { struct, size, fields } = layout;
  const names = fields.map(({ name }) => name);
  let scratch: Destination | undefined;

  // A DataView passes `ArrayBuffer.isView`, as no class of our own could.
  class Structs extends DataView<ArrayBuffer> {
    static readonly BYTES_PER_ELEMENT = size;
    static readonly layout = layout;

    static from(values: Iterable<unknown>): Structs {
      if (typeof values?.[Symbol.iterator] !== "function")
        throw new UsageError(`${struct}.from takes a list of objects, not ${describe(values)}`);
      const list = Array.from(values);
      const array = new Structs(list.length);
      for (let index = 0; index < list.length; index++) array.set(index, list[index]);
      return array;
    }

    static of(...values: unknown[]): Structs {
      return Structs.from(values);
    }

    static offsetOf(field: string): number {
      return fields[checkChoice(`a field of ${struct}`, field, names)].offset;
    }

    constructor(length: number) {
      super(new ArrayBuffer(checkInteger("length", length, 0) * size));
    }

    get BYTES_PER_ELEMENT(): number {
      return size;
    }

    get length(): number {
      return this.byteLength / size;
    }

    get(index: number): unknown {
      return loadValue(this, checkInteger("index", index, 0, this.length - 1) * size, layout);
    }

    set(index: number, value: unknown): void {
      checkInteger("index", index, 0, this.length - 1);
      // A value that is refused halfway must leave the old one whole.
      scratch ??= hostDestination(size);
      const bytes = bytesIn(scratch.view).fill(0);
      storeValue(scratch, 0, layout, value, `${struct}[${index}]`);
      bytesIn(this).set(bytes, index * size);
    }

    *[Symbol.iterator](): Iterator<unknown> {
      for (let index = 0; index < this.length; index++) yield this.get(index);
    }
  }
  Object.defineProperty(Structs.prototype, Symbol.toStringTag, { value: struct });
  return Object.defineProperty(Structs, "name", { value: struct });
}

function hostDestination(bytes: number): Destination {
  const view = new DataView(new ArrayBuffer(bytes));
  return { view, storePointer: (offset, target) => storeAddress(view, offset, target) };
}
