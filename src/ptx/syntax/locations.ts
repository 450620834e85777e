import type { SourceLocation } from "../diagnostics.ts";
import { parseCount, parseOffset } from "./constants.ts";
import type { Lexer } from "./lexer.ts";
import type { Mutable } from "./scopes.ts";

/** Reads `.file` and `.loc`. Compilers list the files last, so locations get their file names at the end. */
export class Locations {
  private readonly lexer: Lexer;
  private readonly files = new Map<string, string>();
  /** Each has its file's number for a name until `finish`. */
  private readonly all: Mutable<SourceLocation>[] = [];
  /** The latest location at each position, which is what an `inlined_at` refers to. */
  private readonly latest = new Map<string, SourceLocation>();

  constructor(lexer: Lexer) {
    this.lexer = lexer;
  }

  parseFile(): void {
    this.lexer.countDeclarations();
    const [index, name] = parseFileDirective(this.lexer);
    this.files.set(String(index), name);
  }

  /** Undefined for line 0, which marks code that belongs to no line. */
  parseLoc(): SourceLocation | undefined {
    const { lexer } = this;
    const [file, line, column] = this.position();
    let inlinedAt: SourceLocation | undefined;
    while (lexer.accept(",")) {
      if (lexer.accept("inlined_at")) {
        inlinedAt = this.intern(this.position(), undefined, true);
      } else {
        lexer.expect("function_name");
        lexer.advance();
        parseOffset(lexer);
      }
    }
    return line === 0 ? inlinedAt : this.intern([file, line, column], inlinedAt, false);
  }

  finish(): void {
    for (const location of this.all) location.file = this.files.get(location.file) ?? `file ${location.file}`;
  }

  private position(): [file: number, line: number, column: number] {
    const { lexer } = this;
    return [parseCount(lexer), parseCount(lexer), lexer.isKind("number") ? parseCount(lexer) : 0];
  }

  private intern(position: number[], inlinedAt: SourceLocation | undefined, anyCaller: boolean): SourceLocation {
    const key = position.join();
    const known = this.latest.get(key);
    if (known && (anyCaller || known.inlinedAt === inlinedAt)) return known;
    const location = { file: String(position[0]), line: position[1], column: position[2], inlinedAt };
    this.all.push(location);
    this.latest.set(key, location);
    return location;
  }
}

/** What follows `.file`. */
export function parseFileDirective(lexer: Lexer): [index: number, name: string] {
  const index = parseCount(lexer);
  const parts = [lexer.take("string", "a file name")];
  if (lexer.isKind("string")) parts.push(lexer.advance());
  while (lexer.accept(",")) parseCount(lexer);
  return [index, parts.map((part) => unescapePath(part.slice(1, -1))).join("/")];
}

/** LLVM doubles backslashes, and writes each byte of a non-ASCII character as an octal escape. */
function unescapePath(path: string): string {
  return path.replace(/\\\\|(?:\\[23][0-7]{2})+/g, (escapes) => {
    if (escapes === "\\\\") return "\\";
    const octals = escapes.split("\\").slice(1);
    return new TextDecoder().decode(Uint8Array.from(octals, (octal) => Number.parseInt(octal, 8)));
  });
}
