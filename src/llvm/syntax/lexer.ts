import { brief, CompileError, type Span } from "../../ptx/diagnostics.ts";
import { MAX_NESTING } from "../types.ts";

/** A `label` is a word or a string with a colon after it: a block's name, or that of a field of a metadata node. */
export type TokenKind =
  "word" | "number" | "string" | "label" | "local" | "global" | "metadata" | "hash" | "punctuation" | "end";

const sigils: Readonly<Record<string, TokenKind>> = { "%": "local", "@": "global", "!": "metadata", "#": "hash" };

const WORD_PARTS = Uint8Array.from({ length: 128 }, (_, code) => Number(/[-+\w$.\\]/.test(String.fromCharCode(code))));
const NUMBER = /^-?\d/;

/** Reads one token at a time. The first error ends the parse, since a compiler wrote the text. */
export class Lexer {
  kind: TokenKind = "end";
  /** The token's text, with its sigil and quotes, so that only a keyword equals a keyword. */
  token = "";
  /** Whether the token is the first of its line. */
  startsLine = true;
  private readonly text: string;
  private readonly file: string;
  private start = 0;
  private position = 0;
  private line = 1;
  private lineStart = 0;
  private depth = 0;

  constructor(text: string, file: string) {
    this.text = text;
    this.file = file;
    this.advance();
  }

  /** Moves to the next token and returns the text of the one passed. */
  advance(): string {
    const { text, token, line } = this;
    const start = this.skipBlanks();
    this.start = start;
    this.startsLine = this.line > line || start >= text.length;
    const first = text[start];
    const sigil = sigils[first];
    const isQuoted = first === '"' || ((first === "%" || first === "@" || first === "$") && text[start + 1] === '"');
    let end = isQuoted ? this.endOfString(first === '"' ? start : start + 1) : this.endOfWord(start + (sigil ? 1 : 0));
    if (start >= text.length) this.kind = "end";
    else if (end === start || (sigil && end === start + 1)) [this.kind, end] = ["punctuation", start + 1];
    else if (sigil) this.kind = sigil;
    else if (text[end] === ":") [this.kind, end] = ["label", end + 1];
    else this.kind = first === '"' ? "string" : NUMBER.test(text.slice(start, start + 2)) ? "number" : "word";
    this.position = end;
    this.token = text.slice(start, end);
    return token;
  }

  is(token: string): boolean {
    return this.token === token;
  }

  isKind(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.expected(`"${token}"`);
  }

  take(kind: TokenKind, what: string): string {
    if (this.kind !== kind) this.expected(what);
    return this.advance();
  }

  /** A name without its sigil or colon, or a string's contents. */
  name(kind: TokenKind, what: string): string {
    const token = this.take(kind, what);
    const bare = kind === "label" ? token.slice(0, -1) : kind === "string" ? token : token.slice(1);
    if (bare[0] !== '"') return bare;
    return bare.includes("\\") ? new TextDecoder().decode(unquote(bare)) : bare.slice(1, -1);
  }

  count(most = Number.MAX_SAFE_INTEGER): number {
    if (!/^\d+$/.test(this.token) || Number(this.token) > most) this.expected(`a whole number up to ${most}`);
    return Number(this.advance());
  }

  /** Items with commas between them, and then `close`. */
  listUntil<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(close)) {
      if (items.length > 0) this.expect(",");
      items.push(item());
    }
    return items;
  }

  /** Runs a parser that may call itself. */
  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) this.fail("this is nested too deeply");
    const result = parse();
    this.depth--;
    return result;
  }

  /** Passes tokens up to the `)` that matches a `(` just passed, and returns them. */
  skipArguments(): string {
    let passed = "";
    for (let open = 1; ; passed += this.advance()) {
      if (this.kind === "end") this.expected('")"');
      open += this.is("(") ? 1 : this.is(")") ? -1 : 0;
      if (open === 0 && this.accept(")")) return passed;
    }
  }

  skipLine(): void {
    while (!this.startsLine) this.advance();
  }

  span(): Span {
    return { start: this.start, end: this.position, line: this.line, column: this.start - this.lineStart + 1 };
  }

  expected(what: string): never {
    return this.fail(`expected ${what}, but found ${this.kind === "end" ? "the end" : `"${brief(this.token)}"`}`);
  }

  fail(problem: string, span = this.span()): never {
    const message = `invalid LLVM IR: ${problem}`;
    throw new CompileError([{ code: "invalid-ir", message, file: this.file, span, notes: [] }]);
  }

  private skipBlanks(): number {
    const { text } = this;
    let inComment = false;
    let at = this.position;
    for (; at < text.length; at++) {
      const character = text[at];
      if (character === "\n") {
        inComment = false;
        this.line++;
        this.lineStart = at + 1;
      } else if (character === ";") inComment = true;
      else if (!inComment && character !== " " && character !== "\t" && character !== "\r") break;
    }
    return at;
  }

  private endOfWord(start: number): number {
    let end = start;
    while (WORD_PARTS[this.text.charCodeAt(end)]) end++;
    return end;
  }

  private endOfString(quote: number): number {
    return this.text.indexOf('"', quote + 1) + 1 || this.fail("this string has no end");
  }
}

/** The bytes of a quoted string, in which `\41` is a byte and `\\` a backslash. */
export function unquote(quoted: string): Uint8Array {
  const bytes = new TextEncoder().encode(quoted.slice(1, -1));
  const BACKSLASH = 92;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== BACKSLASH || bytes[++at] === BACKSLASH) bytes[length++] = bytes[at];
    else bytes[length++] = Number.parseInt(String.fromCharCode(bytes[at], bytes[++at]), 16);
  }
  return bytes.subarray(0, length);
}
