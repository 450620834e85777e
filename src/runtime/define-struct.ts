/** Lays out a struct that an application declares, by CUDA's rules. */
import {
  type Field,
  isArrayLayout,
  isStructLayout,
  type Layout,
  pointerTo,
  type StructLayout,
  sizeOf,
} from "../ptx/layouts/layouts.ts";
import { isScalarName, type ScalarName } from "../ptx/scalars.ts";
import { alignUp } from "../ptx/types.ts";
import { checkInteger, checkOptions, describe } from "./checks.ts";
import { UsageError } from "./errors.ts";
import { type ArrayType, structLayoutOf } from "./host-data.ts";
import type { DeviceImage, Texture } from "./image.ts";
import { type Pointer, type StructType, structTypeOf } from "./structs.ts";

/** The type of a declared field. `"f32x2"` is CUDA's `float2`, and `{ type, align }` is `alignas`. */
export type FieldType =
  | ScalarName
  | `${ScalarName}x${2 | 3 | 4}`
  | "bool"
  | "texture"
  | "surface"
  | StructType
  | { readonly pointer: ArrayType | "void" }
  | { readonly array: FieldType; readonly length: number }
  | { readonly type: FieldType; readonly align: number };

interface Vectors<T> {
  2: { readonly x: T; readonly y: T } | readonly [T, T];
  3: { readonly x: T; readonly y: T; readonly z: T } | readonly [T, T, T];
  4: { readonly x: T; readonly y: T; readonly z: T; readonly w: T } | readonly [T, T, T, T];
}

type NamedValues = Record<Exclude<ScalarName, "u64" | "i64">, number> & {
  u64: number | bigint;
  i64: number | bigint;
  bool: boolean;
  texture: Texture | bigint | null;
  surface: DeviceImage | bigint | null;
};

/** What is written to a field of a type. */
type ValueOf<T> = FieldType extends T
  ? unknown
  : T extends keyof NamedValues
    ? NamedValues[T]
    : T extends `${infer Scalar extends ScalarName}x${infer Count extends 2 | 3 | 4}`
      ? Vectors<NamedValues[Scalar]>[Count]
      : T extends { of(...values: (infer Value)[]): unknown }
        ? Value
        : T extends { readonly pointer: infer Target }
          ? Pointer<Target extends ArrayType<infer Elements> ? Elements[typeof Symbol.toStringTag] : string>
          : T extends { readonly array: infer Element }
            ? ArrayLike<ValueOf<Element>>
            : T extends { readonly type: infer Aligned }
              ? ValueOf<Aligned>
              : never;

function checkAlignment(name: string, align: unknown): number {
  if (Number.isInteger(Math.log2(checkInteger(name, align, 1, 2 ** 16)))) return align as number;
  throw new UsageError(`${name} must be a power of two, not ${align}`);
}

/** CUDA aligns a vector of two or four to its size, up to 16 bytes, and one of three as its elements. */
function vectorOf(struct: string, scalar: ScalarName, count: number): StructLayout {
  const bytes = sizeOf(scalar);
  const fields = [..."xyzw".slice(0, count)].map((name, index) => ({ name, layout: scalar, offset: index * bytes }));
  return { struct, size: count * bytes, align: count === 3 ? bytes : Math.min(count * bytes, 16), fields };
}

function layoutOf(type: FieldType, path: string): Layout {
  if (isScalarName(type) || type === "bool" || type === "texture" || type === "surface") return type;
  if (typeof type === "string") {
    const [, scalar, count] = /^(\w+)x([234])$/.exec(type) ?? [];
    if (isScalarName(scalar)) return vectorOf(type, scalar, Number(count));
  } else if (typeof type === "function") {
    const layout = structLayoutOf(type);
    if (layout) return layout;
  } else if (typeof type === "object" && type !== null) {
    if ("type" in type) return layoutOf(type.type, path);
    if ("array" in type)
      return { array: layoutOf(type.array, path), length: checkInteger(`the length of ${path}`, type.length, 1) };
    const { pointer } = type;
    if (pointer === "void") return { pointer: [] };
    const struct = typeof pointer === "function" && structLayoutOf(pointer);
    if (typeof pointer === "function") return struct ? pointerTo(struct) : { pointer: [pointer.name] };
  }
  throw new UsageError(
    `the type of ${path} cannot be ${describe(type)}; use a scalar such as "f32", a vector such as "f32x2", "bool", ` +
      '"texture", "surface", a struct, { pointer: Float32Array }, { array, length } or { type, align }',
  );
}

/** Undefined for a struct from the compiler, whose debug information does not tell. */
function naturalAlignment(layout: Layout): number | undefined {
  if (isArrayLayout(layout)) return naturalAlignment(layout.array);
  return isStructLayout(layout) ? layout.align : sizeOf(layout);
}

function alignmentOf(type: FieldType, layout: Layout, path: string): number {
  if (typeof type === "object" && "type" in type)
    return Math.max(checkAlignment(`the alignment of ${path}`, type.align), naturalAlignment(layout) ?? 1);
  if (typeof type === "object" && "array" in type && isArrayLayout(layout))
    return alignmentOf(type.array, layout.array, path);
  const natural = naturalAlignment(layout);
  if (natural) return natural;
  throw new UsageError(`the compiler does not tell the alignment of ${path}; give it, as in { type, align: 8 }`);
}

/** Declares a struct by its fields, in the source's order, for PTX that has no layouts. `align` is its `alignas`. */
export function defineStruct<const Name extends string, const Fields extends Readonly<Record<string, FieldType>>>(
  name: Name,
  fields: Fields,
  options: { readonly align?: number } = {},
): StructType<{ readonly [Key in keyof Fields]: ValueOf<Fields[Key]> }, Name> {
  if (typeof name !== "string" || name === "")
    throw new UsageError(`a struct's name comes first, and is a string, not ${describe(name)}`);
  if (typeof fields !== "object" || fields === null || Array.isArray(fields))
    throw new UsageError(`expected the fields of ${name}, such as { dt: "f32" }, not ${describe(fields)}`);
  let align = checkAlignment(`the alignment of ${name}`, checkOptions(options, "{ align: 16 }").align ?? 1);
  let end = 0;
  const placed = Object.entries(fields).map(([key, type]): Field => {
    const path = `${name}.${key}`;
    // JavaScript would move such a key ahead of the others.
    if (/^\d+$/.test(key)) throw new UsageError(`${path} needs a name that is not a number`);
    const layout = layoutOf(type, path);
    const alignment = alignmentOf(type, layout, path);
    const offset = alignUp(end, alignment);
    [end, align] = [offset + sizeOf(layout), Math.max(align, alignment)];
    return { name: key, layout, offset };
  });
  // In C++ an empty struct has one byte.
  return structTypeOf({ struct: name, size: alignUp(end || 1, align), align, fields: placed }) as never;
}
