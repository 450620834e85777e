import { Attribute, Encoding, Operation, Tag } from "./dwarf.ts";
import type { Entry } from "./entries.ts";
import { Cursor, Malformed } from "./sections.ts";
import { arrayOf, type FloatType, type Member, pointerTo, type SourceType, VOID } from "./source-types.ts";

const MAX_DEPTH = 200;
const MAX_INTEGER_BYTES = 16;

const QUALIFIERS: Readonly<Record<number, string | undefined>> = {
  [Tag.constType]: "const",
  [Tag.volatileType]: "volatile",
  [Tag.restrictType]: "__restrict__",
};

/** CUDA's headers wrap the bits of these in a struct. */
const HALVES = new Map<string, FloatType["format"]>([
  ["__half", "f16"],
  ["_Float16", "f16"],
  ["__nv_bfloat16", "bf16"],
  ["__bf16", "bf16"],
]);

/** nvcc makes a base class a member with this prefix. */
const BASE_PREFIX = "__b_";

function sizeOf(entry: Entry, attribute: number = Attribute.byteSize): number {
  const size = entry.number(attribute) ?? 0;
  return size >= 0 && size < 2 ** 32 ? size : 0;
}

function baseType(entry: Entry): SourceType {
  const [{ name }, size, encoding] = [entry, sizeOf(entry), entry.number(Attribute.encoding)];
  if (size === 0 || size > MAX_INTEGER_BYTES) return { kind: "opaque", name, size };
  switch (encoding) {
    case Encoding.boolean:
      return { kind: "bool", name, size };
    case Encoding.float:
      if (size !== 4 && size !== 8) return { kind: "opaque", name, size };
      return { kind: "float", name, size, format: size === 4 ? "f32" : "f64" };
    case Encoding.signed:
    case Encoding.signedChar:
      return { kind: "integer", name, size, isSigned: true };
    case Encoding.unsigned:
    case Encoding.unsignedChar:
    case Encoding.utf:
      return { kind: "integer", name, size, isSigned: false };
    default:
      return { kind: "opaque", name, size };
  }
}

function enumType(entry: Entry, underlying: SourceType): SourceType {
  const enumerators = new Map<string, bigint>();
  for (const child of entry.children) {
    const value = child.get(Attribute.constValue);
    if (typeof value === "bigint") enumerators.set(child.name.slice(child.name.lastIndexOf(":") + 1), value);
  }
  const size = Math.min(sizeOf(entry) || underlying.size || 4, MAX_INTEGER_BYTES);
  const fitsSigned = [...enumerators.values()].every((value) => BigInt.asIntN(8 * size, value) === value);
  // nvcc does not give the underlying type. By default it is `int`, and a narrower one is mostly unsigned.
  const seemsSigned = size >= 4 ? fitsSigned : [...enumerators.values()].some((value) => value < 0n);
  const isSigned = underlying.kind === "integer" ? underlying.isSigned : seemsSigned;
  return { kind: "integer", name: entry.name || "enum", size, isSigned, enumerators };
}

/** Undefined for a static member or a virtual base, which lies elsewhere. */
function offsetOf(member: Entry): number | undefined {
  const location = member.get(Attribute.dataMemberLocation);
  if (!(location instanceof Cursor))
    return member.get(Attribute.declaration) ? undefined : sizeOf(member, Attribute.dataMemberLocation);
  const cursor = location.copy();
  return cursor.byte() === Operation.plusUconst ? Number(BigInt.asUintN(32, cursor.variable())) : undefined;
}

function memberOf(entry: Entry, type: SourceType, offset: number): Member {
  const isBase = entry.tag === Tag.inheritance || entry.name.startsWith(BASE_PREFIX);
  const member = { name: isBase ? type.name : entry.name, type, offset, isTransparent: isBase || entry.name === "" };
  const bits = entry.number(Attribute.bitSize);
  if (bits === undefined) return member;
  // DWARF 2 counts from the highest bit of the unit of storage.
  const fromTop = entry.number(Attribute.bitOffset) ?? 0;
  const fromLowest = 8 * (sizeOf(entry) || type.size) - fromTop - bits;
  const first = entry.number(Attribute.dataBitOffset) ?? 8 * offset + fromLowest;
  if (!(first >= 0 && first < 2 ** 35 && bits >= 0 && bits <= 8 * MAX_INTEGER_BYTES))
    throw new Malformed("a bit-field lies outside its struct");
  return { ...member, offset: Math.floor(first / 8), bitField: { shift: first % 8, bits } };
}

/** Reads each type once. Structs get their members in `finish`, since they may point to themselves. */
export class TypeReader {
  readonly #types = new Map<Entry, SourceType>();
  readonly #structs = new Map<Entry, Member[]>();

  read(entry: Entry | undefined, depth = 0): SourceType {
    if (!entry) return VOID;
    if (depth > MAX_DEPTH) throw new Malformed("a type is made of itself");
    const type = this.#types.get(entry) ?? this.#build(entry, depth);
    this.#types.set(entry, type);
    return type;
  }

  finish(): void {
    for (const [{ children }, members] of this.#structs) {
      for (const child of children) {
        const offset = child.tag === Tag.member || child.tag === Tag.inheritance ? offsetOf(child) : undefined;
        if (offset !== undefined) members.push(memberOf(child, this.read(child.type), offset));
      }
    }
  }

  #build(entry: Entry, depth: number): SourceType {
    const { tag, name } = entry;
    const format = HALVES.get(name);
    if (format) return { kind: "float", name, size: 2, format };
    if (tag === Tag.subroutineType) return { ...VOID, name: "function" };
    const inner = this.read(entry.type, depth + 1);
    const qualifier = QUALIFIERS[tag];
    if (qualifier)
      return { ...inner, name: inner.kind === "pointer" ? `${inner.name} ${qualifier}` : `${qualifier} ${inner.name}` };
    switch (tag) {
      case Tag.baseType:
        return baseType(entry);
      case Tag.typedef:
        return { ...inner, name };
      case Tag.enumerationType:
        return enumType(entry, inner);
      case Tag.pointerType:
        return pointerTo(inner);
      case Tag.referenceType:
        return pointerTo(inner, "&");
      case Tag.rvalueReferenceType:
        return pointerTo(inner, "&&");
      case Tag.arrayType:
        return this.#array(entry, inner);
      case Tag.structureType:
      case Tag.classType:
      case Tag.unionType: {
        if (entry.get(Attribute.declaration)) return { ...VOID, name };
        const members: Member[] = [];
        this.#structs.set(entry, members);
        return {
          kind: "struct",
          name: name || (tag === Tag.unionType ? "union" : "struct"),
          size: sizeOf(entry),
          members,
        };
      }
      default:
        return { kind: "opaque", name: name || "void", size: sizeOf(entry) };
    }
  }

  #array({ children }: Entry, element: SourceType): SourceType {
    if (children.length > MAX_DEPTH) throw new Malformed("an array has too many dimensions");
    return children.reduceRight((inner, range) => {
      const hasBound = range.get(Attribute.upperBound) !== undefined;
      const array = arrayOf(inner, hasBound ? sizeOf(range, Attribute.upperBound) + 1 : sizeOf(range, Attribute.count));
      if (array.size >= 2 ** 40) throw new Malformed("an array is larger than any memory");
      return array;
    }, element);
  }
}
