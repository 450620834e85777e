import type { Attachments, DebugRecord, Metadata, MetadataNode } from "../ir.ts";
import type { Mutable, Parser } from "./parser.ts";

const NO_FIELDS: MetadataNode["fields"] = new Map();

/** Reads metadata of any kind, without knowing what it means. */
export class MetadataParser {
  readonly named = new Map<string, MetadataNode>();
  readonly numbered = new Map<string, Mutable<MetadataNode>>();
  private readonly parser: Parser;

  constructor(parser: Parser) {
    this.parser = parser;
  }

  /** `!7 = ...` or `!name = ...`. Earlier mentions share the object that this fills in. */
  define(): void {
    const { lexer } = this.parser;
    const name = lexer.name("metadata", "a name");
    lexer.expect("=");
    lexer.accept("distinct");
    if (/^\d/.test(name)) Object.assign(this.numberedNode(name), this.node());
    else this.named.set(name, this.node());
  }

  /** `!dbg !7`, added to `earlier`. */
  attach(earlier: Attachments): Attachments {
    return new Map(earlier).set(this.parser.lexer.name("metadata", "an attachment"), this.node());
  }

  record(): DebugRecord {
    const { lexer } = this.parser;
    const name = lexer.name("hash", "a debug record");
    lexer.expect("(");
    return { name, operands: lexer.listUntil(")", this.parse) };
  }

  readonly parse = (): Metadata => {
    const { lexer, types } = this.parser;
    if (lexer.isKind("metadata")) return this.node();
    if (lexer.accept("!")) return lexer.isKind("string") ? lexer.name("string", "a string") : this.tuple();
    if (lexer.isKind("string")) return lexer.name("string", "a string");
    if (lexer.accept("null")) return undefined;
    if (/^-?\d{1,1300}$/.test(lexer.token)) return BigInt(lexer.advance());
    if (!lexer.isKind("word") || types.atKeyword()) return lexer.nested(this.parser.typedValue);
    let flags = lexer.advance();
    while (lexer.accept("|")) flags += `|${lexer.advance()}`;
    return flags;
  };

  private numberedNode(number: string): Mutable<MetadataNode> {
    const node = this.numbered.get(number) ?? { kind: "node", name: "", fields: NO_FIELDS, elements: [] };
    this.numbered.set(number, node);
    return node;
  }

  private node(): MetadataNode {
    const { lexer } = this.parser;
    if (lexer.accept("!")) return this.tuple();
    const name = lexer.name("metadata", "a metadata node");
    if (/^\d/.test(name)) return this.numberedNode(name);
    const [fields, elements] = [new Map<string, Metadata>(), [] as Metadata[]];
    const item = (): unknown =>
      lexer.isKind("label") ? fields.set(lexer.name("label", "a field"), this.parse()) : elements.push(this.parse());
    lexer.expect("(");
    lexer.nested(() => lexer.listUntil(")", item));
    return { kind: "node", name, fields, elements };
  }

  private tuple(): MetadataNode {
    const { lexer } = this.parser;
    lexer.expect("{");
    const elements = lexer.nested(() => lexer.listUntil("}", this.parse));
    return { kind: "node", name: "", fields: NO_FIELDS, elements };
  }
}
