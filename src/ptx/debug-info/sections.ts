/** Assembles the `.section` directives of a module, which the parser passes over. */
import type { PtxModule } from "../ast.ts";
import { ABANDONED, Lexer } from "../syntax/lexer.ts";
import { parseFileDirective } from "../syntax/locations.ts";
import { textOf } from "../text.ts";

/** Thrown at the first thing that makes no sense. */
export class Malformed extends Error {}

export interface Section {
  readonly bytes: number[];
  /** The names whose addresses belong at these offsets. The bytes there hold what is added to the address. */
  readonly symbols: Map<number, string>;
}

/** What one compiler run wrote. A text has several when it comes from `cuobjdump`. */
export interface Sections {
  /** Where the module starts in the text. */
  readonly start: number;
  readonly byName: Map<string, Section>;
  /** The offsets of the labels that are defined within sections. */
  readonly labels: Map<string, number>;
  readonly files: Map<number, string>;
}

const WIDTHS: Readonly<Record<string, number>> = { ".b8": 1, ".b16": 2, ".b32": 4, ".b64": 8 };

/** A sum of numbers and names. A name that is subtracted is a base address, which labels make needless. */
function readDatum(lexer: Lexer, { bytes, symbols }: Section, width: number): void {
  let sum = 0n;
  let isNegative = lexer.accept("-");
  do {
    if (/^(?:\d+|0x[\da-f]+)$/i.test(lexer.token)) sum += BigInt(lexer.token) * (isNegative ? -1n : 1n);
    else if (!lexer.isKind("name") && !lexer.isKind("directive"))
      throw new Malformed("a section holds what is no number");
    else if (!isNegative) symbols.set(bytes.length, lexer.token);
    lexer.advance();
    isNegative = lexer.is("-");
  } while (lexer.accept("+") || lexer.accept("-"));
  for (let byte = 0; byte < width; byte++) bytes.push(Number((sum >> BigInt(8 * byte)) & 0xffn));
}

function readSection(lexer: Lexer, { byName, labels }: Sections): void {
  const name = lexer.advance();
  const section = byName.get(name) ?? { bytes: [], symbols: new Map() };
  byName.set(name, section);
  lexer.expect("{");
  while (!lexer.accept("}")) {
    if (lexer.isKind("directive")) {
      const width = WIDTHS[lexer.advance()];
      if (!width) throw new Malformed("a section holds an unknown directive");
      lexer.list(() => readDatum(lexer, section, width));
    } else {
      labels.set(lexer.take("name", "a label"), section.bytes.length);
      lexer.expect(":");
    }
  }
}

export function readSections({ text, file }: Pick<PtxModule, "text" | "file">): Sections[] {
  const lexer = new Lexer(text, file);
  const modules: Sections[] = [];
  try {
    while (!lexer.isKind("end")) {
      const { start } = lexer;
      const [token, sections] = [lexer.advance(), modules.at(-1)];
      if (token === ".version") modules.push({ start, byName: new Map(), labels: new Map(), files: new Map() });
      else if (sections && token === ".section") readSection(lexer, sections);
      else if (sections && token === ".file") sections.files.set(...parseFileDirective(lexer));
    }
  } catch (thrown) {
    throw thrown === ABANDONED ? new Malformed(lexer.errors[0].message) : thrown;
  }
  return modules;
}

/** Reads a stretch of a section from front to back. */
export class Cursor {
  at: number;
  readonly #section: Section;
  readonly #end: number;

  constructor(section: Section | undefined, at = 0, end = section?.bytes.length ?? 0) {
    if (!section) throw new Malformed("a section is missing");
    this.#section = section;
    this.#end = end;
    this.at = at;
  }

  get isAtEnd(): boolean {
    return this.at >= this.#end;
  }

  byte(): number {
    if (this.isAtEnd) throw new Malformed("a section is cut short");
    return this.#section.bytes[this.at++];
  }

  unsigned(width: number): bigint {
    let value = 0n;
    for (let byte = 0; byte < width; byte++) value |= BigInt(this.byte()) << BigInt(8 * byte);
    return value;
  }

  /** A number in LEB128. */
  variable(isSigned = false): bigint {
    let value = 0n;
    for (let bits = 0; bits < 140; bits += 7) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << BigInt(bits);
      if (byte < 0x80) return isSigned ? BigInt.asIntN(bits + 7, value) : value;
    }
    throw new Malformed("a number is too long");
  }

  address(width = 8): { readonly symbol: string | undefined; readonly offset: bigint } {
    return { symbol: this.#section.symbols.get(this.at), offset: this.unsigned(width) };
  }

  string(): string {
    const bytes: number[] = [];
    for (let byte = this.byte(); byte !== 0; byte = this.byte()) bytes.push(byte);
    return textOf(Uint8Array.from(bytes));
  }

  /** Passes `length` bytes, and gives a cursor over them. */
  take(length: number | bigint): Cursor {
    const start = this.at;
    this.at += Number(length);
    if (this.at > this.#end) throw new Malformed("a section is cut short");
    return new Cursor(this.#section, start, this.at);
  }

  copy(): Cursor {
    return new Cursor(this.#section, this.at, this.#end);
  }
}
