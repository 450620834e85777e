/** The grammar of instructions. Constant expressions share it, with their operands in parentheses. */
import { brief } from "../../ptx/diagnostics.ts";
import {
  type Access,
  type Block,
  type Call,
  castOpcodes,
  floatOpcodes,
  type InlineAssembly,
  integerOpcodes,
  isOneOf,
  type Operation,
  type Parameter,
  type Value,
} from "../ir.ts";
import { integerType, memberType, pointerType, structType, type Type, VOID, vectorType } from "../types.ts";
import type { Parser } from "./parser.ts";
import { parseValue } from "./values.ts";

const flagWords = new Set([
  ..."nuw nsw exact disjoint nneg samesign inbounds nusw inrange volatile atomic weak inalloca".split(" "),
  ..."fast nnan ninf nsz arcp contract afn reassoc".split(" "),
]);

const orderings = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

const [BOOLEAN, POINTER] = [integerType(1), pointerType()];

function parseFlags({ lexer }: Parser): string[] {
  const flags: string[] = [];
  while (flagWords.has(lexer.token)) {
    flags.push(lexer.advance());
    if (flags.at(-1) === "inrange" && lexer.accept("(")) lexer.skipArguments();
  }
  return flags;
}

/** Passes a comma, and says whether an operand follows it, rather than an attachment or nothing. */
const hasMore = ({ lexer }: Parser): boolean => lexer.accept(",") && !lexer.isKind("metadata");

function parseList(parser: Parser, count?: number): Value[] {
  const values = [parser.typedValue()];
  while (values.length !== count && hasMore(parser)) values.push(parser.typedValue());
  if (count && values.length < count) parser.lexer.expected("another operand");
  return values;
}

function checkSame({ lexer }: Parser, actual: Type | undefined, needed: Type | undefined): void {
  if (actual && actual.name === needed?.name) return;
  lexer.fail(`expected the type ${brief(needed?.name ?? "of a member")}, but found ${brief(actual?.name ?? "none")}`);
}

function parsePair(parser: Parser, isConstant: boolean): Value[] {
  const first = parser.typedValue();
  parser.lexer.expect(",");
  const second = isConstant ? parser.typedValue() : parseValue(parser, first.type);
  checkSame(parser, second.type, first.type);
  return [first, second];
}

function parseAccess(parser: Parser, opcode: Access["opcode"], flags: string[]): Access {
  const { lexer } = parser;
  const update = opcode === "atomicrmw" ? lexer.take("word", "an operation") : undefined;
  let type = VOID;
  if (opcode === "load") {
    type = parser.types.parse();
    lexer.expect(",");
  }
  const operands = opcode === "fence" ? [] : parseList(parser, { load: 1, store: 2, atomicrmw: 2, cmpxchg: 3 }[opcode]);
  if (opcode === "store") operands.reverse();
  if (opcode === "atomicrmw") type = operands[1].type;
  if (opcode === "cmpxchg") type = structType([operands[1].type, BOOLEAN]);
  const scope = lexer.accept("syncscope") && lexer.accept("(") ? lexer.skipArguments().slice(1, -1) : undefined;
  const [ordering, onFailure] = [0, 1].map(() => (orderings.includes(lexer.token) ? lexer.advance() : undefined));
  const alignment = hasMore(parser) && lexer.accept("align") ? parser.alignment() : 1;
  // One instruction serves both outcomes of a comparison, so it takes the stronger order.
  const acquires = onFailure === "acquire" || onFailure === "seq_cst";
  const joined = !acquires ? ordering : ordering === "monotonic" ? "acquire" : ordering?.replace("release", "acq_rel");
  return { opcode, type, operands, flags, alignment, ordering: joined, scope, update };
}

function parseAssembly({ lexer }: Parser): InlineAssembly {
  while (lexer.isKind("word")) lexer.advance();
  const template = lexer.name("string", "the text of an asm statement");
  lexer.expect(",");
  return { kind: "asm", template, constraints: lexer.name("string", "constraints") };
}

function parseCall(parser: Parser, flags: string[]): Call {
  const { lexer, types } = parser;
  const result = { attributes: parser.attributes(), type: types.parse() };
  const declared = lexer.accept("(") ? lexer.listUntil(")", () => lexer.accept("...") || types.parse()) : [];
  const callee = lexer.accept("asm") ? parseAssembly(parser) : parseValue(parser, POINTER);
  const parameters: Parameter[] = [];
  lexer.expect("(");
  const operands = lexer.listUntil(")", () => {
    const parameter = parser.parameter();
    parameters.push(parameter);
    return parseValue(parser, parameter.type);
  });
  parser.attributes();
  // Operand bundles only carry assumptions.
  if (lexer.accept("[")) while (!lexer.accept("]") && !lexer.startsLine) lexer.advance();
  const isVariadic = declared.at(-1) === true;
  const variadicArguments = isVariadic ? parameters.splice(declared.length - 1) : [];
  const signature = { result, parameters, isVariadic };
  return { opcode: "call", type: result.type, operands, flags, callee, signature, variadicArguments };
}

function parsePhi(parser: Parser, flags: string[]): Operation {
  const { lexer } = parser;
  const type = parser.types.parse();
  const [operands, blocks]: [Value[], Block[]] = [[], []];
  do {
    lexer.expect("[");
    operands.push(parseValue(parser, type));
    lexer.expect(",");
    blocks.push(parser.block(lexer.name("local", "a block")));
    lexer.expect("]");
  } while (hasMore(parser));
  return { opcode: "phi", type, operands, flags, blocks };
}

function parseBranch(parser: Parser, opcode: "br" | "switch"): Operation {
  const { lexer } = parser;
  const operands = lexer.is("label") && opcode === "br" ? [] : [parser.typedValue()];
  const target = (): Block => {
    if (operands.length > 0) lexer.expect(",");
    return parser.target();
  };
  const blocks = [target()];
  if (opcode === "switch") {
    lexer.expect("[");
    while (!lexer.accept("]")) {
      operands.push(parser.typedValue());
      blocks.push(target());
    }
  } else if (operands.length > 0) {
    checkSame(parser, operands[0].type, BOOLEAN);
    blocks.push(target());
  }
  return { opcode, type: VOID, operands, flags: [], blocks };
}

function parseMemberAccess(parser: Parser, opcode: "extractvalue" | "insertvalue"): Operation {
  const operands = parseList(parser, opcode === "extractvalue" ? 1 : 2);
  const indices: number[] = [];
  let member = operands[0].type;
  while (hasMore(parser)) {
    const index = parser.lexer.count();
    member = memberType(member, index) ?? parser.lexer.fail(`${brief(member.name)} has no member ${index}`);
    indices.push(index);
  }
  if (opcode === "insertvalue") checkSame(parser, operands[1].type, member);
  return { opcode, type: opcode === "insertvalue" ? operands[0].type : member, operands, flags: [], indices };
}

function parseAllocation(parser: Parser): Operation {
  const { lexer } = parser;
  const allocated = parser.types.parse();
  const operands: Value[] = [];
  let [alignment, addressSpace] = [1, 0];
  while (hasMore(parser)) {
    if (lexer.accept("align")) alignment = parser.alignment();
    else if (lexer.is("addrspace")) addressSpace = parser.types.addressSpace();
    else operands.push(parser.typedValue());
  }
  return { opcode: "alloca", type: pointerType(addressSpace), operands, flags: [], allocated, alignment };
}

function parseVectorOperation(parser: Parser, opcode: "extractelement" | "insertelement" | "shufflevector"): Operation {
  const operands = parseList(parser, opcode === "extractelement" ? 2 : 3);
  const [vector, second, mask] = operands.map(({ type }) => type);
  if (vector.kind !== "vector") return parser.lexer.fail(`${opcode} takes a vector`);
  if (opcode === "extractelement") return { opcode, type: vector.element, operands, flags: [] };
  checkSame(parser, second, opcode === "insertelement" ? vector.element : vector);
  const type = opcode === "shufflevector" && mask.kind === "vector" ? vectorType(mask.length, vector.element) : vector;
  return { opcode, type, operands, flags: [] };
}

/** Passes the rest of an instruction that no GPU runs, up to its attachments. */
function skipUnsupported({ lexer }: Parser, name: string): Operation {
  const continues = (): boolean => !lexer.startsLine || /^(?:to|cleanup|catch|filter)$/.test(lexer.token);
  while (continues() && !lexer.isKind("metadata")) lexer.advance();
  return { opcode: "unsupported", name, type: VOID, operands: [], flags: [] };
}

function parseOperands(parser: Parser, opcode: string, flags: string[], isConstant: boolean): Operation {
  const { lexer, types } = parser;
  if (isOneOf(integerOpcodes, opcode) || isOneOf(floatOpcodes, opcode)) {
    const operands = parsePair(parser, isConstant);
    return { opcode, type: operands[0].type, operands, flags };
  }
  if (isOneOf(castOpcodes, opcode)) {
    const operands = [parser.typedValue()];
    lexer.expect("to");
    return { opcode, type: types.parse(), operands, flags };
  }
  switch (opcode) {
    case "icmp":
    case "fcmp": {
      const predicate = lexer.take("word", "a comparison");
      const operands = parsePair(parser, false);
      const [{ type }] = operands;
      const result = type.kind === "vector" ? vectorType(type.length, BOOLEAN) : BOOLEAN;
      return { opcode, type: result, operands, flags, predicate };
    }
    case "getelementptr": {
      const pointee = types.parse();
      lexer.expect(",");
      const operands = parseList(parser);
      return { opcode, type: operands[0].type, operands, flags, pointee };
    }
    case "fneg":
    case "freeze": {
      const operand = parser.typedValue();
      return { opcode, type: operand.type, operands: [operand], flags };
    }
    case "select": {
      const operands = parseList(parser, 3);
      checkSame(parser, operands[2].type, operands[1].type);
      return { opcode, type: operands[1].type, operands, flags };
    }
    case "ret":
      return { opcode, type: VOID, operands: lexer.accept("void") ? [] : [parser.typedValue()], flags };
    case "unreachable":
      return { opcode, type: VOID, operands: [], flags };
    case "load":
    case "store":
    case "atomicrmw":
    case "cmpxchg":
    case "fence":
      return parseAccess(parser, opcode, flags);
    case "extractelement":
    case "insertelement":
    case "shufflevector":
      return parseVectorOperation(parser, opcode);
    case "extractvalue":
    case "insertvalue":
      return parseMemberAccess(parser, opcode);
    case "br":
    case "switch":
      return parseBranch(parser, opcode);
    case "phi":
      return parsePhi(parser, flags);
    case "alloca":
      return parseAllocation(parser);
    case "call":
      return parseCall(parser, flags);
    default:
      return skipUnsupported(parser, opcode);
  }
}

/** May pass the comma before the first attachment. */
export function parseOperation(parser: Parser, isConstant: boolean): Operation {
  const { lexer } = parser;
  if (/^(?:must|no)?tail$/.test(lexer.token)) lexer.advance();
  const opcode = lexer.take("word", "an instruction");
  const flags = parseFlags(parser);
  if (isConstant) lexer.expect("(");
  const operation = parseOperands(parser, opcode, flags, isConstant);
  if (isConstant) lexer.expect(")");
  return operation;
}
