/** Just enough of WGSL's syntax to rewrite a body and keep every piece of it on its line. */
import { UsageError } from "../../index.ts";

/** A word, a single mark, or a bracketed group. */
export interface Token {
  readonly text: string;
  /** The white space before it. */
  readonly space: string;
  readonly line: number;
  /** What stands between an opening bracket and its partner. */
  readonly inside?: readonly Token[];
  /** The partner, with the white space before it. */
  readonly closing?: string;
}

/** A fault in a body, at a line of it. */
export class BodyError extends UsageError {
  readonly line: number;

  constructor({ line }: Pick<Token, "line">, message: string) {
    super(message);
    this.line = line;
  }
}

const CLOSING: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const PIECE = /\/\/[^\n]*|\/\*|\s+|[\p{L}_][\p{L}\p{N}_]*|\.?\d[\w.]*|./uy;

/** Block comments nest. */
function endOfComment(source: string, start: number): number {
  let depth = 0;
  for (const mark of source.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return source.length;
}

export function tokenize(source: string, firstLine = 1): Token[] {
  let at = 0;
  let line = firstLine;
  const readGroup = (opening?: Token): { inside: Token[]; closing: string } => {
    const inside: Token[] = [];
    let space = "";
    while (at < source.length) {
      PIECE.lastIndex = at;
      let [text] = PIECE.exec(source) as RegExpExecArray;
      if (text === "/*") text = source.slice(at, endOfComment(source, at));
      at += text.length;
      if (/^(\s|\/[/*])/.test(text)) {
        space += text.replace(/[^\n]/g, " ");
        line += text.split("\n").length - 1;
        continue;
      }
      if (opening && text === CLOSING[opening.text]) return { inside, closing: space + text };
      const token = { text, space, line };
      if (")]}".includes(text)) throw new BodyError(token, `this ${text} closes nothing`);
      inside.push(Object.hasOwn(CLOSING, text) ? { ...token, ...readGroup(token) } : token);
      space = "";
    }
    if (opening) throw new BodyError(opening, `this ${opening.text} is never closed`);
    return { inside, closing: "" };
  };
  return readGroup().inside;
}

export const print = (tokens: readonly Token[]): string =>
  tokens.map(({ space, text, inside = [], closing = "" }) => space + text + print(inside) + closing).join("");

export const printOnOneLine = (tokens: readonly Token[]): string => print(tokens).replace(/\s+/g, " ").trim();

/** The line breaks among tokens that are being dropped. */
export const lineBreaksIn = (tokens: readonly Token[]): string => print(tokens).replace(/[^\n]/g, "");

/** Stands `text` where `replaced` stood. */
export const replacement = (replaced: readonly Token[], text: string): Token => ({
  text,
  space: `${lineBreaksIn(replaced)} `,
  line: replaced[0].line,
});

/** Whether the token at `index` is `name` itself, not a member of something else. */
export const isMention = (tokens: readonly Token[], index: number, name: string): boolean =>
  tokens[index].text === name && tokens[index - 1]?.text !== ".";

export const contains = (tokens: readonly Token[], name: string): boolean =>
  tokens.some((token, index) => isMention(tokens, index, name) || contains(token.inside ?? [], name));

export function splitAt(tokens: readonly Token[], separator: string): Token[][] {
  const items: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === separator) items.push([]);
    else items[items.length - 1].push(token);
  }
  return items;
}

const ENDS_WITH_BLOCK = ["{", "if", "for", "while", "loop", "switch", "continuing", "fn", "struct"];

export function statementsOf(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  let current: Token[] = [];
  tokens.forEach((token, index) => {
    current.push(token);
    const endsBlock = token.text === "{" && tokens[index + 1]?.text !== "else";
    if (token.text !== ";" && !(endsBlock && [...ENDS_WITH_BLOCK, "@"].includes(current[0].text))) return;
    statements.push(current);
    current = [];
  });
  return current.length > 0 ? [...statements, current] : statements;
}

/** Parts a body into the module-scope declarations that it may begin with, and its statements. */
export function parseBody(source: string): { declarations: Token[]; statements: Token[] } {
  const isDeclaration = ([first, second]: Token[]): boolean =>
    ["fn", "struct", "alias", "const", "enable", "requires", "diagnostic"].includes(first.text) ||
    (first.text === "var" && second?.text === "<");
  const all = statementsOf(tokenize(source));
  const count = all.findIndex((statement) => !isDeclaration(statement));
  const declarations = all.splice(0, count < 0 ? all.length : count);
  return { declarations: declarations.flat(), statements: all.flat() };
}
