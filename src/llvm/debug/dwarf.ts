/** Writes a tree of entries as the sections of DWARF 4. */
import { Attribute, Form, Operation } from "../../ptx/debug-info/dwarf.ts";
import type { LabelRange } from "../../ptx/debug-info/variable-locations.ts";

export type AttributeValue =
  | string
  | bigint
  | Entry
  | { readonly label: string }
  | { readonly ranges: readonly LabelRange[] }
  | { readonly symbol: string; readonly offset: bigint };

type Attributes = { -readonly [Name in keyof typeof Attribute]?: AttributeValue };

export interface Entry {
  readonly tag: number;
  readonly attributes: Attributes;
  readonly children: Entry[];
}

export const entry = (tag: number, attributes: Attributes, children: Entry[] = []): Entry => ({
  tag,
  attributes,
  children,
});

/** A byte, a label or variable whose address takes 8 bytes, or an entry whose offset takes 4. */
type Datum = number | string | Entry;

const sizeOf = (datum: Datum): number => (typeof datum === "number" ? 1 : typeof datum === "string" ? 8 : 4);

function leb128(value: bigint | number, isSigned = false): number[] {
  const bytes: number[] = [];
  for (let rest = isSigned ? BigInt(value) : BigInt.asUintN(64, BigInt(value)); ; rest >>= 7n) {
    const isLast = rest === (isSigned ? BigInt.asIntN(7, rest) : rest & 0x7fn);
    bytes.push(Number(rest & 0x7fn) | (isLast ? 0 : 0x80));
    if (isLast) return bytes;
  }
}

const word = (value: number): number[] => [0, 8, 16, 24].map((shift) => (value >>> shift) & 0xff);

const VERSION = 4;
/** Its length, the version, the offset of its abbreviations and the size of an address. */
const UNIT_HEADER_BYTES = 11;
const BYTES_PER_LINE = 40;

class Writer {
  readonly info: Datum[] = [];
  readonly abbreviations: number[] = [];
  readonly ranges: (number | string)[] = [];
  readonly offsets = new Map<Entry, number>();
  /** Of the unit so far. */
  size = UNIT_HEADER_BYTES;
  private rangesSize = 0;
  private readonly codes = new Map<string, number>();

  write(written: Entry): void {
    const { tag, attributes, children } = written;
    const shape = [...leb128(tag), Number(children.length > 0)];
    const values = Object.entries(attributes).flatMap(([name, value]) => {
      if (value === undefined || value === "") return [];
      const [form, data] = this.encode(value);
      shape.push(...leb128(Attribute[name as keyof Attributes]), form);
      return data;
    });
    this.offsets.set(written, this.size);
    this.append([...leb128(this.codeOf(shape)), ...values]);
    for (const child of children) this.write(child);
    if (children.length > 0) this.append([0]);
  }

  private append(data: readonly Datum[]): void {
    for (const datum of data) {
      this.info.push(datum);
      this.size += sizeOf(datum);
    }
  }

  private codeOf(shape: readonly number[]): number {
    const known = this.codes.get(String(shape));
    if (known) return known;
    const code = this.codes.size + 1;
    this.codes.set(String(shape), code);
    this.abbreviations.push(...leb128(code), ...shape, 0, 0);
    return code;
  }

  private encode(value: AttributeValue): [form: number, data: Datum[]] {
    if (typeof value === "string") return [Form.string, [...new TextEncoder().encode(value.replaceAll("\0", "")), 0]];
    if (typeof value === "bigint") return [value < 0n ? Form.sdata : Form.udata, leb128(value, value < 0n)];
    if ("tag" in value) return [Form.ref4, [value]];
    if ("label" in value) return [Form.addr, [value.label]];
    if ("symbol" in value) {
      const added = value.offset === 0n ? [] : [Operation.plusUconst, ...leb128(value.offset)];
      return [Form.exprloc, [9 + added.length, Operation.addr, value.symbol, ...added]];
    }
    const start = this.rangesSize;
    for (const { from, to } of value.ranges) this.ranges.push(from, to);
    this.ranges.push(...Array(16).fill(0));
    this.rangesSize += 16 * (value.ranges.length + 1);
    return [Form.secOffset, word(start)];
  }
}

function section(name: string, data: readonly (number | string)[]): string {
  const lines: (string | number[])[] = [];
  for (const datum of data) {
    const last = lines.at(-1);
    if (typeof datum === "string") lines.push(datum);
    else if (Array.isArray(last) && last.length < BYTES_PER_LINE) last.push(datum);
    else lines.push([datum]);
  }
  const directives = lines.map((line) => `${typeof line === "string" ? ".b64" : ".b8"} ${line}\n`);
  return `.section ${name}\n{\n${directives.join("")}}`;
}

/** Every entry that is referred to must be in the tree. */
export function writeDwarf(unit: Entry): string[] {
  const writer = new Writer();
  writer.write(unit);
  const header = [...word(writer.size - 4), VERSION, 0, ...word(0), 8];
  const info = writer.info.flatMap<number | string>((datum) =>
    typeof datum === "object" ? word(writer.offsets.get(datum) ?? 0) : datum,
  );
  return [
    section(".debug_abbrev", [...writer.abbreviations, 0]),
    section(".debug_info", [...header, ...info]),
    ...(writer.ranges.length > 0 ? [section(".debug_ranges", writer.ranges)] : []),
  ];
}
