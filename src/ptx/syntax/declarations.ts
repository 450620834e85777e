import type { Linkage, Register, Signature, Variable } from "../ast.ts";
import { brief, type Span } from "../diagnostics.ts";
import { isScalarType, isStateSpace } from "../isa/forms.ts";
import { limits, memoryLimits } from "../limits.ts";
import { bytesOf, type ScalarType, type StateSpace } from "../types.ts";
import { parseCount, parseInteger } from "./constants.ts";
import { InitialiserParser } from "./initialisers.ts";
import type { Lexer } from "./lexer.ts";
import type { Mutable, RegisterShape, Scope } from "./scopes.ts";

/** All that comes before the names in a declaration. */
interface Specifiers extends RegisterShape {
  readonly space: StateSpace | "reg";
  readonly alignment: number;
  readonly isPointer: boolean;
  readonly reference: Variable["reference"] | "sampler";
}

const REFERENCES = new Map<string, Specifiers["reference"]>([
  ["texref", "texture"],
  ["surfref", "surface"],
  ["samplerref", "sampler"],
]);

/** Bytes declared so far in each state space, and bytes that initialisers cover. */
type Usage = Record<StateSpace | "initialised", number>;

export const emptyUsage = (): Usage => ({ global: 0, const: 0, shared: 0, local: 0, param: 0, initialised: 0 });

/** Variables of one owner, the module or a function, with the memory that they take. */
export class Storage {
  readonly variables: Variable[] = [];
  readonly bytes: Usage;
  private reserved: Variable | undefined;
  private readonly homes = new Map<Register, Variable>();

  constructor(bytes = emptyUsage()) {
    this.bytes = bytes;
  }

  /**
   * From sm_80 on, CUDA sets aside zeroed shared memory where cooperative groups synchronise tiles of several warps.
   * A special register gives its address; here it is a variable.
   */
  reservedShared(span: Span): Variable {
    if (!this.reserved) {
      this.reserved = {
        kind: "variable",
        name: "%reserved_smem",
        space: "shared",
        linkage: "weak",
        type: "b8",
        isArray: true,
        size: 288,
        alignment: 16,
        isPointer: false,
        initialiser: { bytes: new Uint8Array(), relocations: [] },
        span,
      };
      this.variables.push(this.reserved);
    }
    return this.reserved;
  }

  /** All of a thread's calls share a register of the module, so it lives in local memory. */
  homeOf(register: Register, span: Span): Variable {
    const known = this.homes.get(register);
    if (known) return known;
    const type = register.type === "pred" ? "b32" : register.type;
    const home: Variable = {
      kind: "variable",
      name: register.name,
      space: "local",
      linkage: "internal",
      type,
      isArray: false,
      size: bytesOf(type),
      alignment: bytesOf(type),
      isPointer: false,
      span,
    };
    this.homes.set(register, home);
    this.variables.push(home);
    return home;
  }

  charge(lexer: Lexer, { space, size, alignment, span }: Variable): void {
    this.bytes[space] += Math.ceil(size / alignment) * alignment;
    lexer.check(memoryLimits[space], this.bytes[space], span);
  }
}

export function parseLinkage(lexer: Lexer): Linkage {
  return /^\.(?:visible|weak|common|extern)$/.test(lexer.token) ? (lexer.advance().slice(1) as Linkage) : "internal";
}

export const atDeclaration = ({ token }: Lexer): boolean =>
  token === ".reg" || token === ".tex" || (token[0] === "." && isStateSpace(token.slice(1)));

export function skipAttribute(lexer: Lexer): void {
  lexer.expect("(");
  for (let depth = 1; depth > 0; lexer.advance()) {
    if (lexer.isKind("end")) lexer.expected('")"');
    depth += lexer.is("(") ? 1 : lexer.is(")") ? -1 : 0;
  }
}

function parseAlignment(lexer: Lexer): number {
  const span = lexer.span();
  const alignment = parseCount(lexer);
  lexer.check(limits.alignment, alignment, span);
  if (alignment === 0 || alignment & (alignment - 1)) {
    lexer.fail("bad-declaration", `an alignment must be a power of two, not ${alignment}`, span);
  }
  return alignment;
}

function parseSpecifiers(lexer: Lexer): Specifiers {
  if (!atDeclaration(lexer)) lexer.expected(".param or .reg");
  // PTX 1 wrote `.tex .u32` for `.global .texref`.
  if (lexer.accept(".tex")) {
    if (!lexer.accept(".u32")) lexer.expect(".u64");
    return { space: "global", type: "u64", width: 1, alignment: 8, isPointer: false, reference: "texture" };
  }
  const space = lexer.advance().slice(1) as Specifiers["space"];
  let type: ScalarType | undefined;
  let reference: Specifiers["reference"];
  let [width, alignment, isPointer] = [1, 1, false];
  while (lexer.isKind("directive")) {
    const span = lexer.span();
    const word = lexer.advance().slice(1);
    if (!type && isScalarType(word)) type = word;
    else if (/^v[248]$/.test(word)) width = Number(word[1]);
    else if (word === "ptr") isPointer = true;
    else if (word === "attribute") skipAttribute(lexer);
    // After `.u64 .ptr`, it describes an ordinary parameter.
    else if (REFERENCES.has(word)) [type, reference] = ["u64", type ? undefined : REFERENCES.get(word)];
    else if (word === "align") {
      // After `.ptr`, it describes what is pointed at.
      const stated = parseAlignment(lexer);
      if (!isPointer) alignment = stated;
    } else if (!(isPointer && isStateSpace(word))) lexer.fail("bad-declaration", `unknown type .${brief(word)}`, span);
  }
  if (!type) lexer.expected("a type");
  if (type === "pred" && space !== "reg") lexer.fail("bad-declaration", "only a register can have the type .pred");
  return { space, type, width, alignment: Math.max(alignment, bytesOf(type) * width), isPointer, reference };
}

/** An unsized first dimension is infinite; a vector's width is the last. */
function parseDimensions(lexer: Lexer): number[] {
  const dimensions: number[] = [];
  while (lexer.accept("[")) {
    const span = lexer.span();
    const length = lexer.is("]") && dimensions.length === 0 ? Infinity : Number(parseInteger(lexer));
    if (length < 0) lexer.fail("bad-declaration", "an array cannot have a negative length", lexer.spanFrom(span));
    lexer.check(limits.nesting, dimensions.push(length));
    lexer.expect("]");
  }
  return dimensions;
}

function parseVariable(
  lexer: Lexer,
  { space, type, width, alignment, isPointer, reference }: Specifiers,
  { name, linkage, span }: Pick<Variable, "name" | "linkage" | "span">,
): { variable: Mutable<Variable>; dimensions: number[] } {
  const dimensions = parseDimensions(lexer);
  if (width > 1) dimensions.push(width);
  const size = dimensions[0] === Infinity ? 0 : dimensions.reduce((bytes, length) => bytes * length, bytesOf(type));
  const isArray = dimensions.length > 0;
  return {
    variable: {
      kind: "variable",
      name,
      space: space as StateSpace,
      linkage,
      type,
      isArray,
      size,
      alignment,
      isPointer,
      reference: reference === "sampler" ? undefined : reference,
      span,
    },
    dimensions,
  };
}

/** An `.extern` declaration and the definition are one object, so that uses between them are right. */
function declareVariable(scope: Scope, storage: Storage, variable: Variable): Mutable<Variable> {
  const earlier = scope.own(variable.name);
  if (earlier?.kind === "variable" && earlier.space === variable.space) {
    const addsNothing =
      variable.linkage === "extern" || (variable.linkage === "common" && earlier.size >= variable.size);
    if (addsNothing) return earlier;
    const isTentative = earlier.linkage === "extern" || (earlier.linkage === "common" && !earlier.initialiser);
    if (isTentative) return Object.assign(earlier, variable);
  }
  scope.declare(variable.name, variable, variable.span);
  storage.variables.push(variable);
  return variable;
}

/** `local` holds a function's variables; it is the same as `module` outside functions. */
export function parseDeclaration(lexer: Lexer, scope: Scope, linkage: Linkage, module: Storage, local: Storage): void {
  const first = lexer.span();
  const specifiers = parseSpecifiers(lexer);
  const { space } = specifiers;
  if (local === module && space === "param")
    lexer.fail("bad-declaration", ".param is only allowed inside a function", first);
  const storage = space === "global" || space === "const" ? module : local;
  do {
    const span = lexer.span();
    const name = lexer.take("name", "a name");
    lexer.countDeclarations();
    if (specifiers.reference) {
      const { variable } = parseVariable(lexer, specifiers, { name, linkage, span });
      if (specifiers.reference === "sampler") scope.declare(name, { kind: "sampler" }, span);
      else storage.charge(lexer, declareVariable(scope, storage, variable));
      skipReferenceFields(lexer);
    } else if (lexer.accept("<")) {
      const count = parseCount(lexer);
      lexer.check(limits.registerRange, count, span);
      lexer.expect(">");
      if (space === "reg") scope.declareRange(name, specifiers, count, span);
      else lexer.countDeclarations(count);
      for (let index = 0; space !== "reg" && index < count; index++) {
        const { variable } = parseVariable(lexer, specifiers, { name: `${name}${index}`, linkage, span });
        storage.charge(lexer, declareVariable(scope, storage, variable));
      }
    } else if (space === "reg") {
      scope.declare(name, scope.createRegisters(name, specifiers), span);
    } else {
      const { variable: written, dimensions } = parseVariable(lexer, specifiers, { name, linkage, span });
      const variable = declareVariable(scope, storage, written);
      if (lexer.is("=")) {
        checkInitialisable(lexer, written);
        initialise(lexer, scope, module, variable, dimensions);
      } else if (dimensions[0] === Infinity && linkage !== "extern" && space !== "param") {
        lexer.fail("bad-declaration", `${brief(name)} needs a length, an initialiser or .extern`, span);
      }
      storage.charge(lexer, variable);
    }
  } while (lexer.accept(","));
  lexer.expect(";");
}

/** Binding gives a reference all of its sizes and modes, so those that it starts with never count. */
function skipReferenceFields(lexer: Lexer): void {
  if (!lexer.accept("=")) return;
  lexer.expect("{");
  lexer.listUntil("}", () => {
    lexer.take("name", "a field such as filter_mode");
    lexer.expect("=");
    lexer.advance();
  });
}

function checkInitialisable(lexer: Lexer, { space, linkage }: Variable): void {
  const obstacle = linkage === "extern" ? linkage : space === "global" || space === "const" ? undefined : space;
  if (obstacle) lexer.fail("bad-initialiser", `a variable that is .${obstacle} cannot have an initialiser`);
}

function initialise(lexer: Lexer, scope: Scope, module: Storage, variable: Mutable<Variable>, shape: number[]): void {
  lexer.advance();
  const parser = new InitialiserParser(lexer, scope, variable.type, module.bytes.initialised);
  const { initialiser, extent } = parser.parse(shape);
  module.bytes.initialised += initialiser.bytes.length;
  variable.initialiser = initialiser;
  if (shape[0] === Infinity) variable.size = extent;
}

function parseParameter(lexer: Lexer, scope: Scope, storage: Storage): readonly (Variable | Register)[] {
  if (!lexer.is(".param") && !lexer.is(".reg")) lexer.expected(".param or .reg");
  const specifiers = parseSpecifiers(lexer);
  const span = lexer.span();
  const name = lexer.take("name", "a parameter's name");
  lexer.countDeclarations();
  const parameter =
    specifiers.space === "reg"
      ? scope.createRegisters(name, specifiers)
      : parseVariable(lexer, specifiers, { name, linkage: "internal", span }).variable;
  if (parameter.kind === "variable") storage.charge(lexer, parameter);
  scope.declare(name, parameter, span);
  return parameter.kind === "registers" ? parameter.elements : [parameter];
}

/** `(results) name (parameters)`, where either list may be missing. */
export function parseSignature(lexer: Lexer, scope: Scope): Signature & Pick<Variable, "name" | "span"> {
  const storage = new Storage();
  const parseList = (): (Variable | Register)[] =>
    lexer.accept("(") ? lexer.listUntil(")", () => parseParameter(lexer, scope, storage)).flat() : [];
  const results = parseList();
  const span = lexer.span();
  const name = lexer.take("name", "a function's name");
  return { name, span, results, parameters: parseList() };
}
