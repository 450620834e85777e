import { brief } from "../diagnostics.ts";
import { limits } from "../limits.ts";
import { bitsOf, type ScalarType, scalarTypes } from "../types.ts";
import type { Lexer } from "./lexer.ts";

/** Constant expressions are computed in 64 bits, but for `0f` literals, whose bits are kept. */
export interface Constant {
  readonly kind: "signed" | "unsigned" | "single" | "double";
  readonly value: bigint;
}

const WARP_SIZE = 32n;
const scratch = new DataView(new ArrayBuffer(8));

const isInteger = ({ kind }: Constant): boolean => kind === "signed" || kind === "unsigned";

const integer = (value: bigint, unsigned = false): Constant =>
  unsigned
    ? { kind: "unsigned", value: BigInt.asUintN(64, value) }
    : { kind: "signed", value: BigInt.asIntN(64, value) };

const truth = (holds: boolean): Constant => integer(holds ? 1n : 0n);

function double(value: number): Constant {
  scratch.setFloat64(0, value);
  return { kind: "double", value: scratch.getBigUint64(0) };
}

function numberOf({ kind, value }: Constant): number {
  if (kind === "single") {
    scratch.setUint32(0, Number(value));
    return scratch.getFloat32(0);
  }
  if (kind !== "double") return Number(value);
  scratch.setBigUint64(0, value);
  return scratch.getFloat64(0);
}

/** The constant as unsigned bits of `type`; undefined when it is of the wrong sort. */
export function bitsAs(constant: Constant, type: ScalarType): bigint | undefined {
  const { kind, bits } = scalarTypes[type];
  if (isInteger(constant)) {
    if (kind === "predicate") return constant.value === 0n ? 0n : 1n;
    return kind === "float" && constant.value !== 0n ? undefined : BigInt.asUintN(bitsOf(type), constant.value);
  }
  if (type !== "f32" && type !== "f64" && type !== "b32" && type !== "b64") return undefined;
  // ptxas rounds a double to a single, but never widens: a `0f` literal keeps its bits even as an `.f64`.
  if (bits === 64 || constant.kind === "single") return constant.value;
  scratch.setFloat32(0, numberOf(constant));
  return BigInt(scratch.getUint32(0));
}

/** Nearly every number in PTX is one of these, which a double holds exactly. */
const SHORT_DECIMAL = /^(?:0|[1-9]\d{0,14})$/;

function literalValue(lexer: Lexer, text: string): Constant {
  if (SHORT_DECIMAL.test(text)) return { kind: "signed", value: BigInt(Number(text)) };
  if (/^0f[\da-f]{8}$/i.test(text)) return { kind: "single", value: BigInt(`0x${text.slice(2)}`) };
  if (/^0d[\da-f]{16}$/i.test(text)) return { kind: "double", value: BigInt(`0x${text.slice(2)}`) };
  if (/^(?:0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)u?$/i.test(text)) {
    const digits = text.replace(/u$/i, "");
    const value = digits.length > 128 ? 1n << 64n : BigInt(digits.replace(/^0(?=\d)/, "0o"));
    if (value >= 1n << 64n) lexer.fail("bad-constant", `${brief(text)} does not fit in 64 bits`);
    return { kind: digits !== text || value >= 1n << 63n ? "unsigned" : "signed", value };
  }
  if (/[.e]/i.test(text) && !Number.isNaN(Number(text))) return double(Number(text));
  return lexer.fail("bad-constant", `${brief(text)} is not a number`);
}

function parseLiteral(lexer: Lexer): Constant {
  const constant = literalValue(lexer, lexer.token);
  lexer.advance();
  return constant;
}

function parseUnary(lexer: Lexer, depth: number): Constant {
  if (lexer.isKind("number")) return parseLiteral(lexer);
  lexer.check(limits.nesting, depth);
  if (lexer.accept("WARP_SZ")) return integer(WARP_SIZE);
  if (lexer.accept("(")) return parseParenthesised(lexer, depth + 1);
  if (!["+", "-", "!", "~"].includes(lexer.token)) lexer.expected("a value");
  return applyUnary(lexer, lexer.advance(), depth);
}

function applyUnary(lexer: Lexer, operator: string, depth: number): Constant {
  const operand = parseUnary(lexer, depth + 1);
  const { kind, value } = operand;
  if (operator === "+") return operand;
  if (operator === "-") {
    if (isInteger(operand)) return integer(-value, kind === "unsigned");
    return { kind, value: value ^ (1n << (kind === "single" ? 31n : 63n)) };
  }
  if (!isInteger(operand)) lexer.fail("bad-constant", `${operator} needs an integer`);
  return operator === "!" ? truth(value === 0n) : integer(~value, true);
}

function parseParenthesised(lexer: Lexer, depth: number): Constant {
  if (lexer.is(".u64") || lexer.is(".s64")) {
    const unsigned = lexer.advance() === ".u64";
    lexer.expect(")");
    const operand = parseUnary(lexer, depth);
    if (!isInteger(operand)) lexer.fail("bad-constant", "a cast needs an integer");
    return integer(operand.value, unsigned);
  }
  const inner = parseConstant(lexer, depth);
  lexer.expect(")");
  return inner;
}

const precedences = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((level, index) =>
    level.split(" ").map((operator) => [operator, index + 1] as const),
  ),
);

function compare<T>(operator: string, a: T, b: T): Constant | undefined {
  const outcome = { "==": a === b, "!=": a !== b, "<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b }[operator];
  return outcome === undefined ? undefined : truth(outcome);
}

function applyToFloats(lexer: Lexer, operator: string, a: number, b: number): Constant {
  const result = { "+": a + b, "-": a - b, "*": a * b, "/": a / b }[operator];
  if (result !== undefined) return double(result);
  return compare(operator, a, b) ?? lexer.fail("bad-constant", `${operator} needs integers`);
}

function applyBinary(lexer: Lexer, operator: string, left: Constant, right: Constant): Constant {
  if (!isInteger(left) || !isInteger(right)) return applyToFloats(lexer, operator, numberOf(left), numberOf(right));
  if (operator === "<<" || operator === ">>") {
    const amount = BigInt.asUintN(6, right.value);
    return integer(operator === "<<" ? left.value << amount : left.value >> amount, left.kind === "unsigned");
  }
  const unsigned = left.kind === "unsigned" || right.kind === "unsigned" || operator === "%";
  const a = integer(left.value, unsigned).value;
  const b = integer(right.value, unsigned).value;
  if (operator === "/" || operator === "%") {
    if (b === 0n) lexer.fail("bad-constant", "division by zero in a constant");
    return integer(operator === "/" ? a / b : a % b, unsigned);
  }
  if (operator === "&&") return truth(a !== 0n && b !== 0n);
  if (operator === "||") return truth(a !== 0n || b !== 0n);
  const result = { "+": a + b, "-": a - b, "*": a * b, "&": a & b, "|": a | b, "^": a ^ b }[operator];
  return compare(operator, a, b) ?? integer(result ?? 0n, unsigned);
}

function parseBinary(lexer: Lexer, first: Constant, weakest: number, depth: number): Constant {
  let left = first;
  for (;;) {
    const precedence = precedences.get(lexer.token) ?? 0;
    if (precedence < weakest) return left;
    const operator = lexer.advance();
    left = applyBinary(lexer, operator, left, parseBinary(lexer, parseUnary(lexer, depth), precedence + 1, depth));
  }
}

/** `prefix` is a unary operator that the caller has already passed. */
export function parseConstant(lexer: Lexer, depth = 0, prefix?: string): Constant {
  lexer.check(limits.nesting, depth);
  const first = prefix ? applyUnary(lexer, prefix, depth) : parseUnary(lexer, depth);
  const condition = parseBinary(lexer, first, 1, depth);
  if (!lexer.accept("?")) return condition;
  const whenTrue = parseConstant(lexer, depth + 1);
  lexer.expect(":");
  const whenFalse = parseConstant(lexer, depth + 1);
  return condition.value === 0n ? whenFalse : whenTrue;
}

export function parseInteger(lexer: Lexer): bigint {
  const span = lexer.span();
  const constant = parseConstant(lexer);
  if (!isInteger(constant)) lexer.fail("bad-constant", "expected an integer", lexer.spanFrom(span));
  return BigInt.asIntN(64, constant.value);
}

/** The `+8`, `+-8` or `-8` after a name, if any. */
export const parseOffset = (lexer: Lexer): bigint => (lexer.is("+") || lexer.is("-") ? parseInteger(lexer) : 0n);

/** A plain literal, where an operator must not continue it: `<4>`, `.loc 1 2 3`. */
export function parseCount(lexer: Lexer): number {
  if (SHORT_DECIMAL.test(lexer.token)) return Number(lexer.advance());
  const span = lexer.span();
  if (!lexer.isKind("number")) lexer.expected("a number");
  const constant = parseLiteral(lexer);
  if (!isInteger(constant)) lexer.fail("bad-constant", "expected an integer", span);
  return Number(constant.value);
}
