/** Parses C's expressions, less those with side effects, and with gdb's `@`. */
import { brief } from "../../ptx/diagnostics.ts";
import { UsageError } from "../../runtime/errors.ts";

export interface TypeName {
  readonly name: string;
  readonly pointers: number;
}

export type Expression =
  | { readonly kind: "number"; readonly text: string }
  | { readonly kind: "character"; readonly code: number }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "member"; readonly of: Expression; readonly name: string }
  | { readonly kind: "index"; readonly of: Expression; readonly index: Expression }
  | { readonly kind: "unary"; readonly operator: string; readonly of: Expression }
  | { readonly kind: "cast"; readonly type: TypeName; readonly of: Expression }
  | { readonly kind: "size"; readonly type: TypeName }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "choice"; readonly test: Expression; readonly yes: Expression; readonly no: Expression };

/** Few enough that neither parsing nor evaluating can overflow the stack. */
const MAX_TOKENS = 256;

const NUMBER = /0[xX][\da-fA-F]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*/;
const NAME = /(?:::)?[A-Za-z_$][\w$]*(?:::[A-Za-z_$][\w$]*)*/;
const CHARACTER = /'(?:\\.|[^\\'])'/;
const OPERATOR = /->|<<|>>|[<>=!]=|&&|\|\||\+\+|--|\S/;
const TOKEN = new RegExp([NUMBER, NAME, CHARACTER, OPERATOR].map(({ source }) => source).join("|"), "g");

const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "@", "+ -", "* / %"];
const PRECEDENCE = new Map(LEVELS.flatMap((level, rank) => level.split(" ").map((operator) => [operator, rank])));

const TYPE_WORD = /^(?:void|bool|char|short|int|long|float|double|signed|unsigned|size_t|u?int(?:8|16|32|64)_t)$/;
const IGNORED_WORD = /^(?:const|volatile|struct|enum|union)$/;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", 0: "\0" };

const isName = (token = ""): boolean => /^(?:::)?[A-Za-z_$]/.test(token);
const isNumber = (token = ""): boolean => /^\.?\d/.test(token);

class Parser {
  readonly names: string[] = [];
  readonly #text: string;
  readonly #tokens: string[];
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    this.#tokens = text.match(TOKEN) ?? [];
    if (this.#tokens.length > MAX_TOKENS) throw new UsageError(`an expression may have at most ${MAX_TOKENS} tokens`);
  }

  whole(): Expression {
    const expression = this.#choice();
    if (this.#at < this.#tokens.length) this.#expected("an operator");
    return expression;
  }

  get #token(): string {
    return this.#tokens[this.#at] ?? "";
  }

  #next(): string {
    return this.#tokens[this.#at++];
  }

  #accept(token: string): boolean {
    return this.#token === token && Boolean(this.#next());
  }

  #expect(token: string): void {
    if (!this.#accept(token)) this.#expected(`"${token}"`);
  }

  #expected(what: string): never {
    const found = this.#token ? `"${brief(this.#token)}"` : "its end";
    const hint = this.#token === "=" ? "; to compare, write ==" : "";
    throw new UsageError(`cannot read "${brief(this.#text)}": expected ${what}, found ${found}${hint}`);
  }

  #choice(): Expression {
    const test = this.#binary(0);
    if (!this.#accept("?")) return test;
    const yes = this.#choice();
    this.#expect(":");
    return { kind: "choice", test, yes, no: this.#choice() };
  }

  #binary(lowest: number): Expression {
    let left = this.#unary();
    for (let rank = PRECEDENCE.get(this.#token) ?? -1; rank >= lowest; rank = PRECEDENCE.get(this.#token) ?? -1) {
      left = { kind: "binary", operator: this.#next(), left, right: this.#binary(rank + 1) };
    }
    return left;
  }

  #unary(): Expression {
    if (this.#accept("sizeof")) {
      const type = this.#typeInBrackets();
      return type ? { kind: "size", type } : { kind: "unary", operator: "sizeof", of: this.#unary() };
    }
    if (/^[-+!~*&]$/.test(this.#token)) return { kind: "unary", operator: this.#next(), of: this.#unary() };
    const type = this.#typeInBrackets();
    return type ? { kind: "cast", type, of: this.#unary() } : this.#postfix(this.#primary());
  }

  /** A lone name in brackets is taken for a type only where an operand follows it. */
  #typeInBrackets(): TypeName | undefined {
    if (this.#token !== "(") return undefined;
    const end = this.#tokens.indexOf(")", this.#at);
    const inside = this.#tokens.slice(this.#at + 1, Math.max(end, 0)).filter((token) => !IGNORED_WORD.test(token));
    const words = inside.slice(0, inside.findLastIndex((token) => token !== "*") + 1);
    const pointers = inside.length - words.length;
    const after = this.#tokens[end + 1];
    const isBuiltIn = words.length > 0 && words.every((word) => TYPE_WORD.test(word));
    const isOwn =
      words.length === 1 && isName(words[0]) && (pointers > 0 || isName(after) || isNumber(after) || after === "(");
    if (!isBuiltIn && !isOwn) return undefined;
    this.#at = end + 1;
    return { name: words.join(" "), pointers };
  }

  #primary(): Expression {
    if (this.#accept("(")) {
      const inner = this.#choice();
      this.#expect(")");
      return inner;
    }
    if (isNumber(this.#token)) return { kind: "number", text: this.#next() };
    if (/^'.+'$/.test(this.#token)) {
      const [, first, second] = this.#next();
      return { kind: "character", code: (first === "\\" ? (ESCAPES[second] ?? second) : first).charCodeAt(0) };
    }
    const prefix = this.#accept("%") ? "%" : "";
    if (!isName(this.#token)) this.#expected("a value");
    const name = prefix + this.#next();
    this.names.push(name);
    return { kind: "name", name };
  }

  #postfix(first: Expression): Expression {
    for (let of = first; ; ) {
      if (this.#accept("[")) {
        of = { kind: "index", of, index: this.#choice() };
        this.#expect("]");
      } else if (this.#accept(".") || this.#accept("->")) {
        if (!isName(this.#token)) this.#expected("a member's name");
        of = { kind: "member", of, name: this.#next() };
      } else if (this.#token === "(") {
        throw new UsageError(`cannot evaluate "${brief(this.#text)}": the debugger does not call functions`);
      } else return of;
    }
  }
}

export interface ParsedExpression {
  readonly text: string;
  readonly root: Expression;
  /** The variables and registers that it mentions. */
  readonly names: readonly string[];
}

export function parseExpression(text: string): ParsedExpression {
  if (typeof text !== "string") throw new UsageError('an expression must be a string, such as "i == 3"');
  const parser = new Parser(text);
  return { text, root: parser.whole(), names: parser.names };
}
