import { brief, type Span } from "../../ptx/diagnostics.ts";
import type { Block, Instruction, Local, Parameter, Value } from "../ir.ts";
import type { Type } from "../types.ts";
import { Lexer } from "./lexer.ts";
import { MetadataParser } from "./metadata.ts";
import { TypeParser } from "./types.ts";
import { parseValue, startsConstant } from "./values.ts";

export type Mutable<T> = { -readonly [K in keyof T]: T[K] };
export type AttributeMap = Map<string, string | Type>;

const MAX_ALIGNMENT = 2 ** 32;

/** What the parsers of a module share: the tokens, the names in scope, and the grammar of operands. */
export class Parser {
  readonly lexer: Lexer;
  readonly types: TypeParser;
  readonly metadata: MetadataParser;
  /** Of the function that is being read. */
  readonly locals = new Map<string, Mutable<Local>>();
  readonly blocks = new Map<string, Block & { instructions: Instruction[] }>();

  constructor(text: string, file: string) {
    this.lexer = new Lexer(text, file);
    this.types = new TypeParser(this.lexer);
    this.metadata = new MetadataParser(this);
  }

  readonly typedValue = (): Value => parseValue(this, this.types.parse());

  local(name: string, type: Type, span: Span): Mutable<Local> {
    const local = this.locals.get(name) ?? { kind: "local", name, type, definition: undefined };
    if (local.type.name !== type.name) {
      this.lexer.fail(`%${brief(name)} is ${brief(local.type.name)}, not ${brief(type.name)}`, span);
    }
    this.locals.set(name, local);
    return local;
  }

  block(name: string): Block & { instructions: Instruction[] } {
    const block = this.blocks.get(name) ?? { name, instructions: [] };
    this.blocks.set(name, block);
    return block;
  }

  /** `label %name`. */
  target(): Block {
    this.lexer.expect("label");
    return this.block(this.lexer.name("local", "a block"));
  }

  alignment(): number {
    const alignment = this.lexer.count(MAX_ALIGNMENT);
    if (!Number.isInteger(Math.log2(alignment))) this.lexer.fail("an alignment must be a power of two");
    return alignment;
  }

  /** Reads keywords and quoted keys up to a type, a value or the end of the line. `#0` is kept as a key. */
  attributes(into: AttributeMap = new Map()): AttributeMap {
    const { lexer } = this;
    while (!lexer.startsLine) {
      if (lexer.isKind("string")) {
        into.set(lexer.name("string", "a key"), lexer.accept("=") ? lexer.name("string", "a string") : "");
      } else if (lexer.isKind("hash") || (lexer.isKind("word") && this.atAttribute())) {
        const key = lexer.advance();
        into.set(key, this.attributeArgument(key));
      } else break;
    }
    return into;
  }

  /** A type and the attributes after it. */
  parameter(): Parameter {
    return { type: this.types.parse(), attributes: this.attributes() };
  }

  private atAttribute(): boolean {
    const { token } = this.lexer;
    return !this.types.atKeyword() && !startsConstant(token);
  }

  private attributeArgument(key: string): string | Type {
    const { lexer } = this;
    if (lexer.accept("=")) return lexer.advance();
    if (key === "align") return String(this.alignment());
    if (key === "section") return lexer.name("string", "a section's name");
    if (key === "personality") return this.typedValue().type;
    if (!lexer.accept("(")) return "";
    if (key !== "byval") return lexer.skipArguments();
    const type = this.types.parse();
    lexer.expect(")");
    return type;
  }
}
