/** LLVM's types, and how nvptx64 lays them out. */
import { brief } from "../ptx/diagnostics.ts";
import { alignUp } from "../ptx/types.ts";
import { invalid, unsupported } from "./refusal.ts";

export type FloatFormat = "f16" | "bf16" | "f32" | "f64";

export type ScalarType =
  | { readonly kind: "integer"; readonly name: string; readonly bits: number }
  | { readonly kind: "float"; readonly name: string; readonly bits: number; readonly format: FloatFormat }
  | { readonly kind: "pointer"; readonly name: string; readonly bits: 64; readonly addressSpace: number };

export interface StructType {
  readonly kind: "struct";
  readonly name: string;
  readonly isPacked: boolean;
  /** Undefined for an opaque one. */
  readonly fields: readonly Type[] | undefined;
}

/** Two types are the same if their names are, which is how LLVM prints them. */
export type Type =
  | ScalarType
  | StructType
  | { readonly kind: "vector"; readonly name: string; readonly length: number; readonly element: ScalarType }
  | { readonly kind: "array"; readonly name: string; readonly length: number; readonly element: Type }
  /** `opaque` covers `label`, `metadata`, and floats that GPUs lack. */
  | { readonly kind: "void" | "opaque"; readonly name: string };

export const VOID: Type = { kind: "void", name: "void" };

export const integerType = (bits: number): ScalarType => ({ kind: "integer", name: `i${bits}`, bits });

export const pointerType = (addressSpace = 0): ScalarType => ({
  kind: "pointer",
  name: addressSpace === 0 ? "ptr" : `ptr addrspace(${addressSpace})`,
  bits: 64,
  addressSpace,
});

export const floatTypes = {
  f16: { kind: "float", name: "half", bits: 16, format: "f16" },
  bf16: { kind: "float", name: "bfloat", bits: 16, format: "bf16" },
  f32: { kind: "float", name: "float", bits: 32, format: "f32" },
  f64: { kind: "float", name: "double", bits: 64, format: "f64" },
} as const satisfies Record<FloatFormat, ScalarType>;

export const vectorType = (length: number, element: ScalarType): Type => ({
  kind: "vector",
  name: `<${length} x ${element.name}>`,
  length,
  element,
});

export function structType(fields: readonly Type[], isPacked = false): StructType {
  const body = `{ ${fields.map(({ name }) => name).join(", ")} }`;
  return { kind: "struct", name: isPacked ? `<${body}>` : body, isPacked, fields };
}

export const isScalar = (type: Type): type is ScalarType =>
  type.kind === "integer" || type.kind === "float" || type.kind === "pointer";

export const laneCount = (type: Type): number => (type.kind === "vector" ? type.length : 1);

/** A scalar type itself, or a vector's element. */
export function laneType(type: Type): ScalarType {
  if (type.kind === "vector") return type.element;
  if (isScalar(type)) return type;
  return type.kind === "opaque" ? refuseType(type) : invalid(`${brief(type.name)} is not a number or a pointer`);
}

export function formatOf(type: Type): FloatFormat {
  const lane = laneType(type);
  return lane.kind === "float" ? lane.format : invalid(`${type.name} is not a floating-point type`);
}

export function memberType(type: Type, index: number): Type | undefined {
  if (type.kind === "struct") return type.fields?.[index];
  return (type.kind === "array" || type.kind === "vector") && index < type.length ? type.element : undefined;
}

function refuseType({ name }: Type): never {
  return unsupported(`device code cannot hold a value of the type ${brief(name)}`, "use float, double or an integer");
}

export interface Layout {
  /** With the padding that an array would have between two. */
  readonly bytes: number;
  readonly alignment: number;
  /** Of a struct's fields. */
  readonly offsets: readonly number[];
}

/** Far more than any program nests, and little enough for the call stack. */
export const MAX_NESTING = 200;
const MAX_TYPE_BYTES = 2 ** 48;

const layouts = new WeakMap<Type, Layout>();

const powerOfTwoFrom = (count: number): number => 2 ** Math.ceil(Math.log2(count));

function computeLayout(type: Type, depth: number): Layout {
  if (isScalar(type) || type.kind === "vector") {
    const stored = Math.ceil((laneCount(type) * laneType(type).bits) / 8);
    const alignment = Math.min(powerOfTwoFrom(stored), type.kind === "vector" ? Infinity : 32);
    return { bytes: alignUp(stored, alignment), alignment, offsets: [] };
  }
  if (type.kind === "array") {
    const { bytes, alignment } = layoutOf(type.element, depth + 1);
    return { bytes: bytes * type.length, alignment, offsets: [] };
  }
  if (type.kind !== "struct" || !type.fields) return refuseType(type);
  let [end, alignment] = [0, 1];
  const offsets = type.fields.map((field) => {
    const inner = layoutOf(field, depth + 1);
    const offset = type.isPacked ? end : alignUp(end, inner.alignment);
    if (!type.isPacked) alignment = Math.max(alignment, inner.alignment);
    end = offset + inner.bytes;
    return offset;
  });
  return { bytes: alignUp(end, alignment), alignment, offsets };
}

export function layoutOf(type: Type, depth = 0): Layout {
  if (depth > MAX_NESTING) invalid(`${brief(type.name)} contains itself, or is nested too deeply`);
  const layout = layouts.get(type) ?? computeLayout(type, depth);
  if (layout.bytes > MAX_TYPE_BYTES) invalid(`${brief(type.name)} is larger than any memory`);
  layouts.set(type, layout);
  return layout;
}

export function memberOffset(type: Type, index: number): number {
  if (type.kind === "vector") return (index * type.element.bits) / 8;
  return type.kind === "array" ? index * layoutOf(type.element).bytes : layoutOf(type).offsets[index];
}

/** What one register holds of a value: a scalar, or up to 64 bits of a wider integer. */
export interface Leaf {
  /** In bytes; a fraction in a vector of elements that are not whole bytes. */
  readonly offset: number;
  readonly bits: number;
  readonly isFloat: boolean;
}

/** The widths of an integer's parts, the lowest first. */
export const limbsOf = (bits: number): number[] =>
  Array.from({ length: Math.ceil(bits / 64) }, (_, index) => Math.min(64, bits - 64 * index));

const MAX_VALUE_BYTES = 65536;

const leafLists = new WeakMap<Type, readonly Leaf[]>();

function computeLeaves(type: Type): Leaf[] {
  if (type.kind === "void") return [];
  if (isScalar(type)) {
    return limbsOf(type.bits).map((bits, index) => ({ offset: 8 * index, bits, isFloat: type.kind === "float" }));
  }
  const { bytes } = layoutOf(type);
  if (bytes > MAX_VALUE_BYTES) {
    unsupported(`a value of ${bytes} bytes is too large to pass or return`, "pass a pointer to it");
  }
  const leaves: Leaf[] = [];
  for (let index = 0, member = memberType(type, 0); member && bytes > 0; member = memberType(type, ++index)) {
    const start = memberOffset(type, index);
    for (const leaf of leavesOf(member)) leaves.push({ ...leaf, offset: start + leaf.offset });
  }
  return leaves;
}

export function leavesOf(type: Type): readonly Leaf[] {
  const leaves = leafLists.get(type) ?? computeLeaves(type);
  leafLists.set(type, leaves);
  return leaves;
}

/** The alignment of an address `offset` bytes from one with `alignment`. */
export const alignmentAfter = (alignment: number, offset: number): number =>
  offset % alignment === 0 ? alignment : (offset % alignment) & -(offset % alignment);
