/** Typed pieces of a stopped thread's state, and the ways into them. */
import type { Member, SourceType, StructType } from "../../ptx/debug-info/source-types.ts";
import type { StateSpace } from "../../ptx/types.ts";
import { formatOf } from "../instructions/float-lanes.ts";
import { decodeFloat, encodeFloat, fromWords, roundTo } from "../numbers/formats.ts";

/** Why there is no value to show. Whatever is computed from such a value has none, for the same reason. */
export type Unavailable = "optimised out" | "not set yet" | "unreadable" | "division by zero";

/** It lies at a generic address, or is held as bits, or is not to be had. */
export interface Datum {
  readonly type: SourceType;
  readonly at: { readonly address: bigint } | { readonly bits: bigint } | Unavailable;
  readonly bitField?: Member["bitField"];
}

export interface MemoryPlace {
  readonly space: StateSpace;
  /** Within that space. */
  readonly address: bigint;
  /** Such as `tile+16`. */
  readonly label: string;
}

/** Memory as one thread sees it, by generic address. */
export interface MemoryView {
  read(address: bigint, size: number): bigint | Unavailable;
  /** Undefined for an address that leads nowhere. */
  locate(address: bigint): MemoryPlace | undefined;
}

export const NO_MEMORY: MemoryView = { read: () => "unreadable", locate: () => undefined };

export const isScalar = ({ kind }: SourceType): boolean => kind !== "struct" && kind !== "array" && kind !== "opaque";

/** Floats are numbers; integers, booleans and pointers are bigints. */
export type Scalar = bigint | number | Unavailable;

export function scalarOf({ type, at, bitField }: Datum, memory: MemoryView): Scalar {
  if (typeof at === "string") return at;
  const { shift = 0, bits: width = 8 * type.size } = bitField ?? {};
  const stored = "bits" in at ? at.bits : memory.read(at.address, Math.ceil((shift + width) / 8));
  if (typeof stored === "string") return stored;
  const bits = BigInt.asUintN(width, stored >> BigInt(shift));
  if (type.kind !== "float") return type.kind === "integer" && type.isSigned ? BigInt.asIntN(width, bits) : bits;
  const [low, high] = [bits, bits >> 32n].map((word) => Number(BigInt.asIntN(32, word)));
  return type.format === "f64" ? fromWords(low, high) : decodeFloat(formatOf(type.format), low);
}

/** `value` converted as C converts it. A float that an integer cannot hold saturates, as it does on a GPU. */
export function datumOf(type: SourceType, value: Scalar): Datum {
  if (typeof value === "string") return { type, at: value };
  if (type.kind === "bool") return { type, at: { bits: BigInt(Number(value) !== 0) } };
  if (type.kind === "float") {
    if (type.format === "f64")
      return { type, at: { bits: new BigUint64Array(Float64Array.of(Number(value)).buffer)[0] } };
    const format = formatOf(type.format);
    return { type, at: { bits: BigInt(encodeFloat(format, roundTo(format, Number(value), "rn")) >>> 0) } };
  }
  if (typeof value === "bigint") return { type, at: { bits: BigInt.asUintN(8 * type.size, value) } };
  const isSigned = type.kind === "integer" && type.isSigned;
  const end = 1n << BigInt(8 * type.size - Number(isSigned));
  const least = isSigned ? -end : 0n;
  return datumOf(type, value >= end ? end - 1n : value <= least ? least : BigInt(Math.trunc(value || 0)));
}

/** The part of a struct or an array that starts `offset` bytes into it. */
export function partOf(whole: Datum, type: SourceType, offset: bigint, bitField?: Member["bitField"]): Datum {
  const { at } = whole;
  if (typeof at === "string") return { type, at };
  if ("address" in at) return { type, at: { address: BigInt.asUintN(64, at.address + offset) }, bitField };
  const isInside = offset >= 0n && offset < whole.type.size;
  return { type, at: isInside ? { bits: at.bits >> (8n * offset) } : "unreadable", bitField };
}

export const memberOf = (whole: Datum, { type, offset, bitField }: Member): Datum =>
  partOf(whole, type, BigInt(offset), bitField);

/** Looks in base classes and anonymous unions too. */
export function findMember(whole: Datum, name: string): Datum | undefined {
  const searched = new Set<StructType["members"]>();
  const parts = [whole];
  for (const part of parts) {
    if (part.type.kind !== "struct" || searched.has(part.type.members)) continue;
    searched.add(part.type.members);
    for (const member of part.type.members) {
      if (member.name === name) return memberOf(part, member);
      if (member.isTransparent) parts.push(memberOf(part, member));
    }
  }
  return undefined;
}

export function pointee(pointer: Datum, type: SourceType, memory: MemoryView): Datum {
  const address = scalarOf(pointer, memory);
  return { type, at: typeof address === "string" ? address : { address: BigInt(address) } };
}

/** A reference stands for what it refers to. */
export const referent = (datum: Datum, memory: MemoryView): Datum =>
  datum.type.kind === "reference" ? pointee(datum, datum.type.target, memory) : datum;
