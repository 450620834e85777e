/** Decodes `.debug_info`, of DWARF versions 2 to 4, into its tree of entries. */
import { demangle } from "../demangle.ts";
import { Attribute, Form } from "./dwarf.ts";
import { Cursor, Malformed, type Sections } from "./sections.ts";

/** A constant, a text, a block of bytes, a label, or the offset of another entry. */
export type AttributeValue = bigint | string | Cursor | { readonly label: string } | { readonly entry: number };

const MAX_DEPTH = 256;
/** An inlined function's variable leads to its abstract one, and a method from there to its declaration. */
const MAX_ORIGINS = 4;

const MAX_NAME = 1024;

export class Entry {
  readonly tag: number;
  readonly children: Entry[] = [];
  readonly attributes = new Map<number, AttributeValue>();
  readonly #byOffset: ReadonlyMap<number, Entry>;

  constructor(tag: number, byOffset: ReadonlyMap<number, Entry>) {
    this.tag = tag;
    this.#byOffset = byOffset;
  }

  #entryAt(value: AttributeValue | undefined): Entry | undefined {
    if (typeof value !== "object" || !("entry" in value)) return undefined;
    const entry = this.#byOffset.get(value.entry);
    if (!entry) throw new Malformed("an entry refers to one that is not there");
    return entry;
  }

  /** The entry that this one is an instance, or the definition, of. */
  get origin(): Entry | undefined {
    return this.#entryAt(this.attributes.get(Attribute.abstractOrigin) ?? this.attributes.get(Attribute.specification));
  }

  /** Its own attribute, or else its origin's. */
  get(attribute: number, origins = MAX_ORIGINS): AttributeValue | undefined {
    return this.attributes.get(attribute) ?? (origins > 0 ? this.origin?.get(attribute, origins - 1) : undefined);
  }

  number(attribute: number): number | undefined {
    const value = this.get(attribute);
    return typeof value === "bigint" ? Number(value) : undefined;
  }

  /** nvcc gives what is in a namespace or a class its mangled name, and invents one for a type that has none. */
  get name(): string {
    const value = this.get(Attribute.name);
    if (typeof value !== "string" || /^_Z.*(?:Ut\d*_E?|Ul.*E\d*_E?)$/.test(value.slice(0, MAX_NAME))) return "";
    const cpp = demangle(value);
    return cpp ? cpp.name.replace(/^_INTERNAL_\w+::/, "") + cpp.templateArguments : value;
  }

  get type(): Entry | undefined {
    return this.#entryAt(this.get(Attribute.type));
  }
}

interface Abbreviation {
  readonly tag: number;
  readonly hasChildren: boolean;
  readonly forms: ReadonlyMap<number, number>;
}

/** DWARF defines about 120 attributes. */
const MAX_ATTRIBUTES = 64;

function readAbbreviations(cursor: Cursor): Map<bigint, Abbreviation> {
  const abbreviations = new Map<bigint, Abbreviation>();
  const next = (): number => Number(cursor.variable());
  for (let code = cursor.variable(); code !== 0n; code = cursor.variable()) {
    const [tag, hasChildren, forms] = [next(), cursor.byte() !== 0, new Map<number, number>()];
    for (let [attribute, form] = [next(), next()]; attribute !== 0; [attribute, form] = [next(), next()]) {
      if (forms.has(attribute) || forms.size === MAX_ATTRIBUTES)
        throw new Malformed("an entry has too many attributes");
      forms.set(attribute, form);
    }
    abbreviations.set(code, { tag, hasChildren, forms });
  }
  return abbreviations;
}

function readOffset(cursor: Cursor, { labels }: Sections, width = 4): bigint {
  const { symbol = "", offset } = cursor.address(width);
  return BigInt(labels.get(symbol) ?? 0) + offset;
}

type FormReaders = Readonly<Record<number, (() => AttributeValue) | undefined>>;

function formReaders(cursor: Cursor, sections: Sections, unitStart: number, version: number): FormReaders {
  const inUnit = (offset: bigint): AttributeValue => ({ entry: unitStart + Number(offset) });
  return {
    [Form.addr]: () => ({ label: cursor.address().symbol ?? "" }),
    [Form.block]: () => cursor.take(cursor.variable()),
    [Form.exprloc]: () => cursor.take(cursor.variable()),
    [Form.block1]: () => cursor.take(cursor.unsigned(1)),
    [Form.block2]: () => cursor.take(cursor.unsigned(2)),
    [Form.block4]: () => cursor.take(cursor.unsigned(4)),
    [Form.data1]: () => cursor.unsigned(1),
    [Form.data2]: () => cursor.unsigned(2),
    [Form.data4]: () => readOffset(cursor, sections),
    [Form.data8]: () => readOffset(cursor, sections, 8),
    [Form.secOffset]: () => readOffset(cursor, sections),
    [Form.sdata]: () => cursor.variable(true),
    [Form.udata]: () => cursor.variable(),
    [Form.flag]: () => cursor.unsigned(1),
    [Form.flagPresent]: () => 1n,
    [Form.string]: () => cursor.string(),
    [Form.strp]: () => new Cursor(sections.byName.get(".debug_str"), Number(readOffset(cursor, sections))).string(),
    [Form.refAddr]: () => ({ entry: Number(readOffset(cursor, sections, version === 2 ? 8 : 4)) }),
    [Form.ref1]: () => inUnit(cursor.unsigned(1)),
    [Form.ref2]: () => inUnit(cursor.unsigned(2)),
    [Form.ref4]: () => inUnit(cursor.unsigned(4)),
    [Form.ref8]: () => inUnit(cursor.unsigned(8)),
    [Form.refUdata]: () => inUnit(cursor.variable()),
  };
}

/** Every entry, each ahead of its children. */
export function readEntries(sections: Sections): Entry[] {
  const byOffset = new Map<number, Entry>();
  const tables = new Map<number, Map<bigint, Abbreviation>>();
  const info = sections.byName.get(".debug_info");
  for (const units = info && new Cursor(info); units && !units.isAtEnd; ) {
    const unitStart = units.at;
    const cursor = units.take(units.unsigned(4));
    const version = Number(cursor.unsigned(2));
    if (version < 2 || version > 4) throw new Malformed(`it is DWARF ${version}, and only versions 2 to 4 are read`);
    const table = Number(readOffset(cursor, sections));
    const abbreviations =
      tables.get(table) ?? readAbbreviations(new Cursor(sections.byName.get(".debug_abbrev"), table));
    tables.set(table, abbreviations);
    if (cursor.byte() !== 8) throw new Malformed("its addresses are not 64 bits wide");
    const readers = formReaders(cursor, sections, unitStart, version);
    const open: Entry[] = [];
    while (!cursor.isAtEnd) {
      const [offset, code] = [cursor.at, cursor.variable()];
      if (code === 0n) {
        open.pop();
        continue;
      }
      const abbreviation = abbreviations.get(code);
      if (!abbreviation) throw new Malformed("an entry has an unknown abbreviation");
      const entry = new Entry(abbreviation.tag, byOffset);
      for (const [attribute, form] of abbreviation.forms) {
        const read = readers[form];
        if (!read) throw new Malformed(`an attribute has the unknown form ${form}`);
        entry.attributes.set(attribute, read());
      }
      byOffset.set(offset, entry);
      open.at(-1)?.children.push(entry);
      if (abbreviation.hasChildren && open.push(entry) > MAX_DEPTH) throw new Malformed("its entries nest too deeply");
    }
  }
  return [...byOffset.values()];
}
