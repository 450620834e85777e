/** Refuses a long text that is past a limit in a fraction of the time that parsing up to that point would take. */
import type { Span } from "../diagnostics.ts";
import { isStateSpace } from "../isa/forms.ts";
import { type Limit, limits, memoryLimits } from "../limits.ts";
import type { Lexer } from "./lexer.ts";

type Check = (limit: Limit, amount: number, at: number) => void;

export function survey(lexer: Lexer): void {
  const { text } = lexer;
  lexer.check(limits.characters, text.length);
  // A shorter text cannot pass any count, and the parser soon meets whatever else is wrong with it.
  if (text.length <= limits.statements.most) return;
  const check: Check = (limit, amount, at) => {
    if (amount > limit.most) lexer.check(limit, amount, spanAt(text, at));
  };
  countTokens(text, check);
  lookAhead(text, check);
}

function spanAt(text: string, start: number): Span {
  const ending = /\r\n?|\n/g;
  let [line, lineStart] = [1, 0];
  while (ending.test(text) && ending.lastIndex <= start) [line, lineStart] = [line + 1, ending.lastIndex];
  return { start, end: start + 1, line, column: start - lineStart + 1 };
}

const DOT = 46;

// Classes of characters.
const BLANK = 0;
const SYMBOL = 1;
const STATEMENT_MARK = 2;
const NUMBER_OR_DIRECTIVE = 3;
const NAME = 4;

/** The parser relies on these counts. They take in comments and strings, so that nothing can hide behind one. */
function countTokens(text: string, check: Check): void {
  const patterns = [/\s/, /[^\w$%.;:{]/, /[;:{]/, /[\d.]/, /./];
  const classes = Uint8Array.from({ length: 128 }, (_, code) =>
    patterns.findIndex((pattern) => pattern.test(String.fromCharCode(code))),
  );
  const [mostTokens, mostNames, mostStatements] = [limits.tokens.most, limits.names.most, limits.statements.most];
  let tokens = 0;
  let names = 0;
  let statements = 0;
  let previous = BLANK;
  let at = 0;
  // This runs for every character, so the limits are checked through calls only once it ends.
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const current = code < 128 ? classes[code] : SYMBOL;
    const continuesWord = current >= NUMBER_OR_DIRECTIVE && previous >= NUMBER_OR_DIRECTIVE;
    previous = current;
    if (current === BLANK || continuesWord) continue;
    if (current === NAME) names++;
    else if (current === STATEMENT_MARK || (code === DOT && text.startsWith(".loc", at))) statements++;
    if (++tokens > mostTokens || names > mostNames || statements > mostStatements) break;
  }
  check(limits.tokens, tokens, at);
  check(limits.names, names, at);
  check(limits.statements, statements, at);
}

const COMMENT_OR_STRING = /\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"/;
const BRACKET = /[{}()]/;
const DECLARATION =
  /\.(reg|global|const|shared|local|param)\s+(?:\.align (\d+) )?\.[a-z]+(\d*)\s+[\w$%]+(?:<(\d+)>|\[(\d+)\])?/;
const OTHER_DECLARATION = /\.(?:func|entry|version|file)\b/;
const MNEMONIC = /\s([a-z][a-z\d]*\.\w[\w.:]+)/;

/** Finds early what the parser would refuse later, where it is spelled as compilers spell it. */
function lookAhead(text: string, check: Check): void {
  const landmarks = [COMMENT_OR_STRING, BRACKET, DECLARATION, OTHER_DECLARATION, MNEMONIC].map(({ source }) => source);
  const mnemonics = new Set<string>();
  const bytes = { global: 0, const: 0, shared: 0, local: 0, param: 0 };
  let [depth, declarations] = [0, 0];
  for (const match of text.matchAll(new RegExp(landmarks.join("|"), "g"))) {
    const { 0: found, 1: space = "", 2: alignment, 3: bits, 4: range, 5: length, 6: mnemonic, index } = match;
    if (mnemonic) check(limits.mnemonics, mnemonics.add(mnemonic).size, index + 1);
    else if (found === "{" || found === "(") check(limits.nesting, ++depth, index);
    else if (found === "}" || found === ")") {
      if (--depth < 0) return;
      if (depth === 0) bytes.shared = bytes.local = bytes.param = 0;
    } else if (found[0] === ".") {
      check(limits.declarations, ++declarations, index);
      check(limits.alignment, Number(alignment ?? 0), index);
      check(limits.registerRange, Number(range ?? 0), index);
      if (!isStateSpace(space)) continue;
      bytes[space] += (Number(bits) / 8) * Number(length ?? 1);
      check(memoryLimits[space], bytes[space], index);
    }
  }
}
