/** The source's types as DWARF entries. */
import { Encoding, Tag } from "../../ptx/debug-info/dwarf.ts";
import type { MetadataNode } from "../ir.ts";
import type { Type } from "../types.ts";
import { type Entry, entry } from "./dwarf.ts";
import { hasFlag, nodeIn, nodesIn, numberIn, qualifiedName, textIn } from "./nodes.ts";

/** `DW_TAG_const_type` is `constType`. */
function lookUp(table: Readonly<Record<string, number>>, keyword: string): number | undefined {
  const key = keyword.toLowerCase().replace(/^dw_[a-z]+_/, "");
  const name = key.replace(/_(.)/g, (_, first) => first.toUpperCase());
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function tagOf(node: MetadataNode): number {
  if (node.name === "DISubroutineType") return Tag.subroutineType;
  const keyword = textIn(node, "tag") || "DW_TAG_base_type";
  return lookUp(Tag, keyword) ?? Tag.unspecifiedType;
}

function bytesIn(node: MetadataNode, field: string): bigint | undefined {
  const bits = numberIn(node, field);
  return bits && bits / 8n;
}

const scalarNames = new Map(
  Object.entries({
    ...{ i8: "char", i16: "short", i32: "int", i64: "long long" },
    ...{ float: "float", double: "double", half: "_Float16", bfloat: "__bf16" },
  }),
);

/** Only the types that variables have are written. Each is filled in later, since types form cycles. */
export class TypeEntries {
  private readonly described = new Map<MetadataNode, Entry>();
  private readonly invented: Entry[] = [];

  of(node: MetadataNode | undefined): Entry | undefined {
    if (!node) return undefined;
    const known = this.described.get(node) ?? entry(tagOf(node), {});
    this.described.set(node, known);
    return known;
  }

  referenceTo(type: Entry | undefined): Entry {
    return this.invent(entry(Tag.referenceType, { type }));
  }

  /**
   * For a variable that clang does not describe. The IR does not say whether an integer is signed, and names a struct
   * but not its members, so the struct is known only if `named` has it.
   */
  guess(type: Type, named: ReadonlyMap<string, MetadataNode>): Entry | undefined {
    if (type.kind === "array") {
      const range = entry(Tag.subrangeType, { count: BigInt(type.length) });
      return this.invent(entry(Tag.arrayType, { type: this.guess(type.element, named) }, [range]));
    }
    if (type.kind === "struct") return this.of(named.get(type.name.replace(/^%"?\w+\.|"$/g, "")));
    if (type.kind === "pointer") return this.invent(entry(Tag.pointerType, {}));
    if (type.kind !== "integer" && type.kind !== "float") return undefined;
    const encoding = BigInt(type.kind === "float" ? Encoding.float : Encoding.signed);
    const name = scalarNames.get(type.name);
    return this.invent(entry(Tag.baseType, { name, encoding, byteSize: BigInt(type.bits >> 3) }));
  }

  finish(): Entry[] {
    for (const [node, type] of this.described) this.fill(node, type);
    return [...this.described.values(), ...this.invented];
  }

  private invent(type: Entry): Entry {
    this.invented.push(type);
    return type;
  }

  private fill(node: MetadataNode, { attributes, children }: Entry): void {
    const encoding = lookUp(Encoding, textIn(node, "encoding"));
    attributes.name = qualifiedName(node);
    attributes.byteSize = bytesIn(node, "size");
    attributes.type = this.of(nodeIn(node, "baseType"));
    if (encoding) attributes.encoding = BigInt(encoding);
    if (hasFlag(node, "DIFlagFwdDecl")) attributes.declaration = 1n;
    for (const element of nodesIn(node, "elements")) {
      const child = this.element(element);
      if (child) children.push(child);
    }
  }

  /** Undefined for what takes no room at a fixed place: a method, a static member or a virtual base. */
  private element(node: MetadataNode): Entry | undefined {
    const name = textIn(node, "name");
    if (node.name === "DIEnumerator") return entry(Tag.enumerator, { name, constValue: numberIn(node, "value") });
    if (node.name === "DISubrange") return entry(Tag.subrangeType, { count: numberIn(node, "count") });
    const tag = tagOf(node);
    const isElsewhere = hasFlag(node, "DIFlagStaticMember") || hasFlag(node, "DIFlagVirtual");
    if ((tag !== Tag.member && tag !== Tag.inheritance) || isElsewhere) return undefined;
    const place = hasFlag(node, "DIFlagBitField")
      ? { dataBitOffset: numberIn(node, "offset") ?? 0n, bitSize: numberIn(node, "size") }
      : { dataMemberLocation: bytesIn(node, "offset") ?? 0n };
    return entry(tag, { name, type: this.of(nodeIn(node, "baseType")), ...place });
  }
}
