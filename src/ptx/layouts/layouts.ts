/** How the source's values lie in memory, which PTX itself does not say. */
import { isScalarName, type ScalarName, scalarBytes } from "../scalars.ts";

export type Layout = ScalarName | "bool" | "texture" | "surface" | PointerLayout | ArrayLayout | StructLayout;

export interface PointerLayout {
  /** The names of the array types that it may point into. With none, as for `void*`, it may point anywhere. */
  readonly pointer: readonly string[];
}

export interface ArrayLayout {
  readonly array: Layout;
  readonly length: number;
}

/** The fields of its bases and anonymous unions count as its own, so fields may overlap. */
export interface StructLayout {
  readonly struct: string;
  readonly size: number;
  /** Known only where an application declared it. */
  readonly align?: number;
  readonly fields: readonly Field[];
}

export interface Field {
  readonly name: string;
  readonly layout: Layout;
  readonly offset: number;
  /** `shift` counts from the lowest bit of the byte at `offset`. */
  readonly bitField?: { readonly shift: number; readonly bits: number };
}

/** A parameter or a variable, as the source declares it. */
export interface Declaration {
  /** Empty for a parameter that has none. */
  readonly name: string;
  /** As C++ spells it, for messages. */
  readonly type: string;
  readonly layout: Layout;
}

export interface ModuleLayouts {
  /** Each after those that it contains. */
  readonly structs: readonly StructLayout[];
  /** The parameters of each kernel, by its entry name. */
  readonly kernels: ReadonlyMap<string, readonly Declaration[]>;
  /** By their names in the PTX. */
  readonly symbols: ReadonlyMap<string, Declaration>;
}

export const isPointerLayout = (layout: Layout): layout is PointerLayout =>
  typeof layout === "object" && "pointer" in layout;
export const isArrayLayout = (layout: Layout): layout is ArrayLayout => typeof layout === "object" && "array" in layout;
export const isStructLayout = (layout: Layout): layout is StructLayout =>
  typeof layout === "object" && "struct" in layout;

export function sizeOf(layout: Layout): number {
  if (isScalarName(layout)) return scalarBytes[layout];
  if (isArrayLayout(layout)) return layout.length * sizeOf(layout.array);
  if (isStructLayout(layout)) return layout.size;
  return layout === "bool" ? 1 : 8;
}

export const elementOf = (layout: Layout): Exclude<Layout, ArrayLayout> =>
  isArrayLayout(layout) ? elementOf(layout.array) : layout;

/** Like `float2` or `dim3`, whose value may also be a list. */
export const isVector = ({ fields }: StructLayout): boolean =>
  fields.length > 0 &&
  fields.every(
    ({ name, layout, offset }, index) =>
      name === "xyzw"[index] &&
      isScalarName(layout) &&
      layout === fields[0].layout &&
      offset === index * sizeOf(layout),
  );

function bitsOf({ layout, offset, bitField }: Field): [first: number, end: number] {
  const first = 8 * offset + (bitField?.shift ?? 0);
  return [first, first + (bitField?.bits ?? 8 * sizeOf(layout))];
}

/** The other fields that share bits with one, as those of a union do. */
export function rivalsOf(field: Field, { fields }: StructLayout): Field[] {
  const [first, end] = bitsOf(field);
  return fields.filter((other) => other !== field && bitsOf(other)[0] < end && first < bitsOf(other)[1]);
}

/** Halves are held as their bits, and pointers and handles as integers. */
const storage = {
  ...{ u8: Uint8Array, i8: Int8Array, u16: Uint16Array, i16: Int16Array, u32: Uint32Array, i32: Int32Array },
  ...{ u64: BigUint64Array, i64: BigInt64Array, f32: Float32Array, f64: Float64Array },
  ...{ f16: Uint16Array, bf16: Uint16Array, bool: Uint8Array, texture: BigUint64Array, surface: BigUint64Array },
};

type Plain = Exclude<Layout, ArrayLayout | StructLayout>;

/** The typed array that holds values of a layout. */
export const storageOf = (layout: Plain): (typeof storage)[keyof typeof storage] =>
  storage[typeof layout === "string" ? layout : "u64"];

/** The scalar that fills all of a layout, if one does. */
export function uniformScalarOf(layout: Layout): ScalarName | undefined {
  const element = elementOf(layout);
  if (!isStructLayout(element)) return isScalarName(element) ? element : undefined;
  const scalars = new Set(element.fields.map((field) => uniformScalarOf(field.layout)));
  const bytes = element.fields.reduce((sum, field) => sum + sizeOf(field.layout), 0);
  return scalars.size === 1 && bytes === element.size ? [...scalars][0] : undefined;
}

/** A pointer to a struct also takes raw bytes and, if one scalar fills the struct, as in `float4`, an array of that. */
export function pointerTo(target: Layout): PointerLayout {
  const element = elementOf(target);
  if (isStructLayout(element)) {
    const scalar = uniformScalarOf(element);
    return { pointer: [...new Set([element.struct, ...(scalar ? pointerTo(scalar).pointer : []), "Uint8Array"])] };
  }
  const { name } = storageOf(element);
  if (element === "f16") return { pointer: [name, "Float16Array"] };
  // `char*` is C's pointer to bytes, whatever its sign.
  if (element === "i8") return { pointer: [name, "Uint8Array"] };
  return { pointer: element === "u8" ? [name, "Uint8ClampedArray"] : [name] };
}
