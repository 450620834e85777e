import { brief } from "../../ptx/diagnostics.ts";
import { castOpcodes, type Local, type Value } from "../ir.ts";
import { type FloatFormat, memberType, type Type } from "../types.ts";
import { unquote } from "./lexer.ts";
import { parseOperation } from "./operations.ts";
import type { Parser } from "./parser.ts";

const expressionOpcodes = new Set<string>([
  ...castOpcodes,
  ...["getelementptr", "add", "sub", "mul", "shl", "xor", "extractelement", "insertelement", "shufflevector"],
]);

const keywords = new Set("true false null none undef poison zeroinitializer c splat blockaddress".split(" "));

/** Whether a word starts a constant, rather than being an attribute. */
export const startsConstant = (word: string): boolean => keywords.has(word) || expressionOpcodes.has(word);

const scratch = new DataView(new ArrayBuffer(8));

/** LLVM writes a `float` as the double of the same value, and 16-bit floats as their bits. */
function floatBits(text: string, format: FloatFormat): bigint | undefined {
  if (format === "f16" || format === "bf16") {
    return /^0x[HR][\dA-F]{4}$/.test(text) ? BigInt(`0x${text.slice(3)}`) : undefined;
  }
  if (/^0x[\dA-F]{1,16}$/.test(text)) scratch.setBigUint64(0, BigInt(text));
  else if (/^-?\d+\.\d*(?:e[-+]?\d+)?$/.test(text)) scratch.setFloat64(0, Number(text));
  else return undefined;
  const [bits, value] = [scratch.getBigUint64(0), scratch.getFloat64(0)];
  if (format === "f64") return bits;
  // A conversion would not keep a NaN's payload.
  if (Number.isNaN(value)) return ((bits >> 63n) << 31n) | 0x7f800000n | ((bits >> 29n) & 0x7fffffn);
  scratch.setFloat32(0, value);
  return BigInt(scratch.getUint32(0));
}

function scalarBits(text: string, type: Type): bigint | undefined {
  if (type.kind === "float") return floatBits(text, type.format);
  if (type.kind === "pointer") return text === "null" ? 0n : undefined;
  if (type.kind !== "integer") return undefined;
  if (type.bits === 1 && (text === "true" || text === "false")) return BigInt(text === "true");
  return /^-?\d{1,1300}$/.test(text) ? BigInt.asUintN(type.bits, BigInt(text)) : undefined;
}

function aggregate(parser: Parser, type: Type, elements: Value[]): Value {
  const fits = elements.every((element, index) => element.type.name === memberType(type, index)?.name);
  const isAggregate = type.kind === "struct" || type.kind === "array" || type.kind === "vector";
  if (!isAggregate || !fits || memberType(type, elements.length)) {
    parser.lexer.fail(`these are not the members of ${brief(type.name)}`);
  }
  return { kind: "aggregate", type, elements };
}

function compound(parser: Parser, type: Type): Value {
  const { lexer } = parser;
  const members = (close: string): Value[] => lexer.listUntil(close, parser.typedValue);
  if (lexer.accept("[")) return aggregate(parser, type, members("]"));
  if (lexer.accept("{")) return aggregate(parser, type, members("}"));
  if (lexer.accept("<")) {
    if (!lexer.accept("{")) return aggregate(parser, type, members(">"));
    const fields = members("}");
    lexer.expect(">");
    return aggregate(parser, type, fields);
  }
  if (type.kind === "vector" && lexer.accept("splat")) {
    lexer.expect("(");
    return aggregate(parser, type, Array(type.length).fill(members(")")[0] ?? lexer.expected("a value")));
  }
  if (type.kind === "array" && lexer.accept("c")) {
    const bytes = unquote(lexer.take("string", "a string"));
    if (type.name !== `[${bytes.length} x i8]`) lexer.fail(`this string is not a ${brief(type.name)}`);
    return { kind: "bytes", type, bytes };
  }
  if (lexer.accept("blockaddress")) {
    lexer.expect("(");
    lexer.skipArguments();
    const operation = { opcode: "unsupported", name: "blockaddress", type, operands: [], flags: [] } as const;
    return { kind: "expression", type, operation };
  }
  if (!expressionOpcodes.has(lexer.token)) lexer.expected(`a value of the type ${brief(type.name)}`);
  const operation = parseOperation(parser, true);
  if (operation.type.name !== type.name) lexer.fail(`this expression is not a ${brief(type.name)}`);
  return { kind: "expression", type, operation };
}

/** A value whose type has been read. */
export function parseValue(parser: Parser, type: Type): Value {
  const { lexer } = parser;
  if (type.name === "metadata") return { kind: "metadata", type, metadata: parser.metadata.parse() };
  if (lexer.isKind("local")) return parseLocal(parser, type);
  if (lexer.isKind("global") && type.kind === "pointer") {
    return { kind: "global", type, name: lexer.name("global", "a name") };
  }
  if (lexer.accept("zeroinitializer")) return { kind: "zero", type };
  if (lexer.accept("undef") || lexer.accept("poison")) return { kind: "undefined", type };
  const bits = scalarBits(lexer.token, type);
  if (bits === undefined && !(type.kind === "opaque" && (lexer.isKind("number") || lexer.is("none")))) {
    return lexer.nested(() => compound(parser, type));
  }
  lexer.advance();
  return { kind: "scalar", type, bits: bits ?? 0n };
}

function parseLocal(parser: Parser, type: Type): Local {
  const span = parser.lexer.span();
  return parser.local(parser.lexer.name("local", "a name"), type, span);
}
