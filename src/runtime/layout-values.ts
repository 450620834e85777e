/** Stores JavaScript values in the bytes of a layout, and loads them back. */
import { halfValue } from "../ptx/half-bits.ts";
import {
  type ArrayLayout,
  type Field,
  isArrayLayout,
  isPointerLayout,
  isStructLayout,
  isVector,
  type Layout,
  rivalsOf,
  type StructLayout,
  sizeOf,
} from "../ptx/layouts/layouts.ts";
import { isScalarName, type ScalarName } from "../ptx/scalars.ts";
import { describe } from "./checks.ts";
import { UsageError } from "./errors.ts";
import { DeviceImage, Texture } from "./image.ts";
import { DeviceArray } from "./memory.ts";
import { storeScalar } from "./scalars.ts";

export type Pointee = DeviceArray | DeviceImage | Texture;

/** Zeroed bytes to store into. */
export interface Destination {
  readonly view: DataView;
  storePointer(offset: number, target: Pointee): void;
  /** Told of each 64-bit integer, which may be an address. */
  noteAddress?(offset: number): void;
}

export function storeAddress(view: DataView, offset: number, target: Pointee): void {
  view.setBigUint64(offset, target instanceof DeviceArray ? target.address : target.handle, true);
}

/** Gathers its path as it passes outwards, so that good values cost no strings. */
class Mismatch extends Error {
  path = "";
}

const mismatch = (wanted: string, value: unknown): Mismatch =>
  new Mismatch(value === undefined ? "is missing" : `must be ${wanted}, not ${describe(value)}`);

function within(step: string, error: unknown): unknown {
  if (error instanceof Mismatch) error.path = step + error.path;
  return error;
}

function storeNumber(to: Destination, offset: number, type: ScalarName, value: unknown): void {
  const isFloat = type.includes("f");
  if (!storeScalar(to.view, offset, type, typeof value === "boolean" && !isFloat ? Number(value) : value))
    throw mismatch(isFloat ? "a number" : `an integer of ${8 * sizeOf(type)} bits`, value);
  if (type === "u64" || type === "i64") to.noteAddress?.(offset);
}

function storeArray(to: Destination, offset: number, { array, length }: ArrayLayout, value: unknown): void {
  const list = value as ArrayLike<unknown>;
  if (!Array.isArray(list) && !ArrayBuffer.isView(list)) throw mismatch(`a list of ${length}`, value);
  if (list.length !== length) throw new Mismatch(`must have ${length} elements, not ${list.length}`);
  const [stride, elements] = [sizeOf(array), Array.isArray(list) ? list : Array.from(list)];
  for (let index = 0; index < length; index++) {
    try {
      store(to, offset + index * stride, array, elements[index]);
    } catch (error) {
      throw within(`[${index}]`, error);
    }
  }
}

const isSigned = (layout: Layout): boolean => isScalarName(layout) && layout.startsWith("i");

function storeBits({ view }: Destination, offset: number, { layout, bitField }: Required<Field>, value: unknown): void {
  const { shift, bits } = bitField;
  const least = isSigned(layout) ? -(1n << BigInt(bits - 1)) : 0n;
  const most = least + (1n << BigInt(bits)) - 1n;
  const isWhole = typeof value === "bigint" || typeof value === "boolean" || Number.isSafeInteger(value);
  const integer = isWhole ? BigInt(value as number) : undefined;
  if (integer === undefined || integer < least || integer > most)
    throw mismatch(`an integer from ${least} to ${most}`, value);
  for (let rest = BigInt.asUintN(bits, integer) << BigInt(shift), at = offset; rest > 0n; rest >>= 8n, at++)
    view.setUint8(at, view.getUint8(at) | Number(rest & 0xffn));
}

const knownRivals = new WeakMap<StructLayout, readonly Field[][]>();

function rivalsIn(layout: StructLayout): readonly Field[][] {
  const rivals = knownRivals.get(layout) ?? layout.fields.map((field) => rivalsOf(field, layout));
  knownRivals.set(layout, rivals);
  return rivals;
}

/** The value of a struct, by its fields' names. */
function recordOf(layout: StructLayout, value: unknown): Readonly<Record<string, unknown>> {
  const { struct, fields } = layout;
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  if (isList && isVector(layout)) {
    const list = value as ArrayLike<unknown>;
    if (list.length !== fields.length) throw new Mismatch(`must have ${fields.length} elements, not ${list.length}`);
    return Object.fromEntries(fields.map(({ name }, index) => [name, list[index]]));
  }
  const names = (): string => `{ ${fields.map(({ name }) => name).join(", ")} }`;
  if (typeof value !== "object" || value === null || isList || value instanceof DeviceArray)
    throw mismatch(`an object ${names()}`, value);
  const stranger = Object.keys(value).find(
    (key, index) => key !== fields[index]?.name && !fields.some(({ name }) => name === key),
  );
  if (stranger !== undefined) throw new Mismatch(`has no field ${stranger}; ${struct} is ${names()}`);
  return value as Record<string, unknown>;
}

function storeStruct(to: Destination, start: number, layout: StructLayout, value: unknown): void {
  const record = recordOf(layout, value);
  const rivals = rivalsIn(layout);
  layout.fields.forEach((field, index) => {
    const given = record[field.name];
    const rival = rivals[index].find(({ name }) => record[name] !== undefined);
    if (rival && given === undefined) return;
    if (rival) throw new Mismatch(`takes either ${field.name} or ${rival.name}, which share their bytes`);
    try {
      if (field.bitField) storeBits(to, start + field.offset, field as Required<Field>, given);
      else store(to, start + field.offset, field.layout, given);
    } catch (error) {
      throw within(`.${field.name}`, error);
    }
  });
}

function store(to: Destination, offset: number, layout: Layout, value: unknown): void {
  const isHandle = value instanceof Texture || value instanceof DeviceImage;
  if (isScalarName(layout)) {
    // A handle's type is only a typedef of this one.
    if (isHandle && layout === "u64") to.storePointer(offset, value);
    else storeNumber(to, offset, layout, value);
  } else if (layout === "bool") {
    if (typeof value !== "boolean" && value !== 0 && value !== 1) throw mismatch("a boolean", value);
    to.view.setUint8(offset, Number(value));
  } else if (isArrayLayout(layout)) storeArray(to, offset, layout, value);
  else if (isStructLayout(layout)) storeStruct(to, offset, layout, value);
  else if (typeof value === "bigint") storeNumber(to, offset, "u64", value);
  else if (value === null) return;
  else if (isPointerLayout(layout)) {
    if (!(value instanceof DeviceArray)) throw mismatch("a device array, an address or null", value);
    const [wanted, given] = [layout.pointer, value.type.name];
    if (wanted.length > 0 && !wanted.includes(given)) {
      throw new Mismatch(
        `must point to ${wanted[0]} elements, but ${value.label} holds ${given} ones; as() views it as another type`,
      );
    }
    to.storePointer(offset, value);
  } else if (isHandle && value instanceof Texture === (layout === "texture")) to.storePointer(offset, value);
  else throw mismatch(layout === "texture" ? "a texture" : "an image", value);
}

/** Throws a `UsageError` that starts with the path from `name` to what is wrong. */
export function storeValue(to: Destination, offset: number, layout: Layout, value: unknown, name: string): void {
  try {
    store(to, offset, layout, value);
  } catch (error) {
    throw error instanceof Mismatch ? new UsageError(`${name}${error.path} ${error.message}`) : error;
  }
}

function loadBits(view: DataView, offset: number, { layout, bitField }: Required<Field>): unknown {
  const { shift, bits } = bitField;
  let unit = 0n;
  for (let at = 0; 8 * at < shift + bits; at++) unit |= BigInt(view.getUint8(offset + at)) << BigInt(8 * at);
  const value = (isSigned(layout) ? BigInt.asIntN : BigInt.asUintN)(bits, unit >> BigInt(shift));
  if (layout === "bool") return value !== 0n;
  return sizeOf(layout) === 8 ? value : Number(value);
}

const getters = {
  ...({ u8: "getUint8", i8: "getInt8", u16: "getUint16", i16: "getInt16", u32: "getUint32", i32: "getInt32" } as const),
  ...({ u64: "getBigUint64", i64: "getBigInt64", f32: "getFloat32", f64: "getFloat64" } as const),
};

/** Pointers, handles and 64-bit integers come back as bigints. */
export function loadValue(view: DataView, offset: number, layout: Layout): unknown {
  if (layout === "bool") return view.getUint8(offset) !== 0;
  if (layout === "f16" || layout === "bf16") return halfValue(layout, view.getUint16(offset, true));
  if (isArrayLayout(layout)) {
    const stride = sizeOf(layout.array);
    return Array.from({ length: layout.length }, (_, index) => loadValue(view, offset + index * stride, layout.array));
  }
  if (!isStructLayout(layout)) return view[getters[isScalarName(layout) ? layout : "u64"]](offset, true);
  const record: Record<string, unknown> = {};
  for (const field of layout.fields) {
    record[field.name] = field.bitField
      ? loadBits(view, offset + field.offset, field as Required<Field>)
      : loadValue(view, offset + field.offset, field.layout);
  }
  return record;
}
