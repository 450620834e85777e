import { brief, CompileError, type Diagnostic, type Span } from "../diagnostics.ts";
import { type Limit, limits } from "../limits.ts";

/** A directive is any word that starts with a dot: `.reg`, `.u32`, the `.x` of `%tid.x`. */
export type TokenKind = "name" | "directive" | "number" | "string" | "punctuation" | "end";

/** Thrown to abandon a statement, once its diagnostic is recorded. Not an Error, whose stack trace is slow to make. */
export const ABANDONED = Symbol("abandoned statement");

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const HASH = 35;
const DOLLAR = 36;
const PERCENT = 37;
const STAR = 42;
const COMMA = 44;
const DOT = 46;
const SLASH = 47;
const COLON = 58;
const SEMICOLON = 59;
const UNDERSCORE = 95;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const isWordPart = (code: number): boolean => isLetter(code) || isDigit(code) || code === UNDERSCORE || code === DOLLAR;

const NUMBER = /0[xXbBfFdD]\w*|\d*\.?\d*(?:[eE][+-]\d)?\w*/y;
const STRING = /"[^"\n]*"/y;
const OPERATOR = /<<|>>|[<>=!]=|&&|\|\|/y;
const REST_OF_LINE = /[^\r\n]*/y;

const MAX_ERRORS = 50;
const MAX_MNEMONIC_LENGTH = 256;

/** Reads one token at a time, and collects the errors of the whole parse. */
export class Lexer {
  readonly errors: Diagnostic[] = [];
  kind: TokenKind = "end";
  /** The token's text; a string keeps its quotes, so it never equals a keyword. */
  token = "";
  start = 0;
  line = 1;
  column = 1;
  /** Where the token before this one ended. */
  previousEnd = 0;
  /** Opening braces passed, less closing ones. Recovery from errors steers by it. */
  openBraces = 0;
  readonly file: string;
  readonly text: string;
  private position = 0;
  private lineStart = 0;
  private declarations = 0;

  constructor(text: string, file: string) {
    this.text = text;
    this.file = file;
    this.advance();
  }

  /** Moves to the next token and returns the text of the one passed. */
  advance(): string {
    const { text, token } = this;
    this.previousEnd = this.position;
    if (token === "{") this.openBraces++;
    else if (token === "}") this.openBraces--;
    const start = this.skipBlanks();
    const code = text.charCodeAt(start);
    let end = start + 1;
    if (start >= text.length) {
      this.kind = "end";
      end = start;
    } else if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(end)))) {
      this.kind = "number";
      while (isDigit(text.charCodeAt(end))) end++;
      if (text.charCodeAt(end) === DOT || isWordPart(text.charCodeAt(end))) end = this.match(NUMBER, start);
    } else if (isWordPart(code) || ((code === PERCENT || code === DOT) && isWordPart(text.charCodeAt(end)))) {
      this.kind = code === DOT ? "directive" : "name";
      while (isWordPart(text.charCodeAt(end))) end++;
    } else if (code === QUOTE) {
      end = this.match(STRING, start);
      this.kind = end > start + 1 ? "string" : "punctuation";
    } else {
      this.kind = "punctuation";
      if (code !== COMMA && code !== SEMICOLON) end = this.match(OPERATOR, start);
    }
    this.start = start;
    this.position = end;
    this.column = start - this.lineStart + 1;
    this.token = text.slice(start, end);
    this.check(limits.tokenLength, end - start);
    return token;
  }

  /** Passes a name and the suffixes that follow it, such as `ld.shared::cta.u32` or `tex.2d.v4.f32.f32`. */
  mnemonic(): string {
    const { text } = this;
    let mnemonic = "";
    do {
      let end = this.position;
      for (;;) {
        const code = text.charCodeAt(end);
        if (code === DOT || isWordPart(code)) end++;
        else if (code === COLON && text.charCodeAt(end + 1) === COLON) end += 2;
        else break;
      }
      mnemonic += text.slice(this.start, end);
      if (mnemonic.length > MAX_MNEMONIC_LENGTH) this.fail("syntax", `unknown instruction ${brief(mnemonic)}`);
      this.position = end;
      this.advance();
    } while (this.kind === "directive");
    return mnemonic;
  }

  /** Whether the current name is followed by a colon. */
  isLabel(): boolean {
    const { line, lineStart } = this;
    const next = this.skipBlanks();
    this.line = line;
    this.lineStart = lineStart;
    return this.text.charCodeAt(next) === COLON;
  }

  skipLine(): void {
    this.position = this.match(REST_OF_LINE, this.start);
    this.advance();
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

  /** One or more items with commas between them. */
  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  /** A list that may be empty, and the token that closes it. */
  listUntil<T>(closer: string, item: () => T): T[] {
    const items = this.is(closer) ? [] : this.list(item);
    this.expect(closer);
    return items;
  }

  /** The current token. */
  span(): Span {
    return { start: this.start, end: this.position, line: this.line, column: this.column };
  }

  /** From the start of `first` to the end of the token last passed. */
  spanFrom(first: Span): Span {
    return { start: first.start, end: this.previousEnd, line: first.line, column: first.column };
  }

  expected(what: string): never {
    if (this.kind === "end") {
      this.stop("syntax", `expected ${what}, found the end of the file`, this.span(), ["the file may be cut short"]);
    }
    const code = this.text.codePointAt(this.start) ?? 0;
    const printable = brief(this.token).replace(/[^ -~]/g, "?");
    const found = this.kind === "string" ? printable : `"${printable}"`;
    const character = `the character U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
    this.fail("syntax", `expected ${what}, found ${code < SPACE || code > 126 ? character : found}`);
  }

  /** Records an error and goes on. */
  report(code: string, message: string, span = this.span(), notes: readonly string[] = []): void {
    if (this.errors.length === MAX_ERRORS) this.stop("too-many-errors", "too many errors; stopping here", span);
    this.errors.push({ code, message, file: this.file, span, notes });
  }

  /** Records an error and abandons the statement. */
  fail(code: string, message: string, span = this.span(), notes: readonly string[] = []): never {
    this.report(code, message, span, notes);
    throw ABANDONED;
  }

  /** Records an error and ends the parse. */
  stop(code: string, message: string, span = this.span(), notes: readonly string[] = []): never {
    throw new CompileError([...this.errors, { code, message, file: this.file, span, notes }]);
  }

  /** Ends the parse if `amount` is over the limit, or is NaN, as a product of sizes that overflows can be. */
  check({ most, what, unit, remedy }: Limit, amount: number, span?: Span): void {
    if (amount <= most) return;
    this.stop("limit-exceeded", `${what} is over the limit of ${most.toLocaleString("en")} ${unit}`, span, [remedy]);
  }

  countDeclarations(count = 1): void {
    this.declarations += count;
    this.check(limits.declarations, this.declarations);
  }

  /** The end of a match at `start`; one character on when there is none. */
  private match(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : start + 1;
  }

  private skipBlanks(): number {
    const { text } = this;
    let at = this.position;
    let commentEnd = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === SPACE || code === TAB) continue;
      if (code === NEWLINE || (code === RETURN && text.charCodeAt(at + 1) !== NEWLINE)) {
        this.line++;
        this.lineStart = at + 1;
      } else if (at < commentEnd) {
        // Walked through only to count its lines.
      } else if (code === SLASH && text.charCodeAt(at + 1) === STAR) {
        commentEnd = text.indexOf("*/", at + 2) + 2;
        if (commentEnd === 1) {
          const span = { start: at, end: at + 2, line: this.line, column: at - this.lineStart + 1 };
          this.stop("syntax", "this comment is never closed", span);
        }
      } else if ((code === SLASH && text.charCodeAt(at + 1) === SLASH) || (code === HASH && this.isLineMarker(at))) {
        at = this.match(REST_OF_LINE, at) - 1;
      } else if (code > SPACE ? code < 127 || !/\s/.test(text[at]) : code < TAB || code > RETURN) {
        break;
      }
    }
    return at;
  }

  /** The C preprocessor leaves these in PTX that went through it. */
  private isLineMarker(at: number): boolean {
    return /^#(?: \d|line )/.test(this.text.slice(at, at + 6));
  }
}
