/** What a parser asks of a lexer that holds one token at a time. The lexers of PTX and of LLVM IR share it. */
export abstract class TokenReader<Kind extends string> {
  abstract kind: Kind;
  abstract token: string;

  /** Moves to the next token and returns the text of the one passed. */
  abstract advance(): string;

  abstract expected(what: string): never;

  is(token: string): boolean {
    return this.token === token;
  }

  isKind(kind: Kind): boolean {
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

  take(kind: Kind, what: string): string {
    if (this.kind !== kind) this.expected(what);
    return this.advance();
  }
}
