import { brief } from "../../ptx/diagnostics.ts";
import {
  floatTypes,
  integerType,
  isScalar,
  pointerType,
  type StructType,
  structType,
  type Type,
  VOID,
  vectorType,
} from "../types.ts";
import type { Lexer } from "./lexer.ts";

/** A product takes a number of instructions that grows with the square of the width. */
const MAX_INTEGER_BITS = 4096;
const MAX_LANES = 4096;

const opaque = ["label", "metadata", "token", "fp128", "x86_fp80", "ppc_fp128"].map(
  (name): Type => ({ kind: "opaque", name }),
);

/** Reads types. Equal ones become one object, so that their layouts are computed once. */
export class TypeParser {
  private readonly lexer: Lexer;
  private readonly known = new Map<string, Type>(
    [VOID, ...Object.values(floatTypes), ...opaque].map((type) => [type.name, type]),
  );

  constructor(lexer: Lexer) {
    this.lexer = lexer;
  }

  /** Whether a word starts a type, rather than being an attribute. */
  atKeyword(): boolean {
    const { token } = this.lexer;
    return token === "ptr" || this.known.has(token) || /^i\d+$/.test(token);
  }

  readonly parse = (): Type => {
    const { lexer } = this;
    if (lexer.accept("ptr")) return this.intern(pointerType(this.addressSpace()));
    const known = this.known.get(lexer.token);
    if (!known) return this.intern(lexer.nested(() => this.compound()));
    lexer.advance();
    return known;
  };

  /** An optional `addrspace(N)`. */
  addressSpace(): number {
    const { lexer } = this;
    if (!lexer.accept("addrspace")) return 0;
    lexer.expect("(");
    const space = lexer.count();
    lexer.expect(")");
    return space;
  }

  /** `%name = type ...`. Earlier mentions share the object that this fills in. */
  define(): void {
    const lexer: Lexer = this.lexer;
    const named = this.parse();
    lexer.expect("=");
    lexer.expect("type");
    if (lexer.accept("opaque")) return;
    const body = this.parse();
    if (body.kind !== "struct" || (named as StructType).fields) lexer.fail(`${brief(named.name)} is defined wrongly`);
    Object.assign(named, { fields: body.fields, isPacked: body.isPacked });
  }

  private intern(type: Type): Type {
    const known = this.known.get(type.name) ?? type;
    this.known.set(type.name, known);
    return known;
  }

  private compound(): Type {
    const lexer: Lexer = this.lexer;
    if (lexer.isKind("local")) return { kind: "struct", name: lexer.advance(), isPacked: false, fields: undefined };
    if (lexer.accept("{")) return structType(lexer.listUntil("}", this.parse));
    if (lexer.accept("[")) {
      const [length, element] = this.repeated("]");
      return { kind: "array", name: `[${length} x ${element.name}]`, length, element };
    }
    if (lexer.accept("<")) return lexer.accept("{") ? this.packedStruct() : this.vector();
    const bits = Number(/^i([1-9]\d*)$/.exec(lexer.token)?.[1] ?? lexer.expected("a type"));
    if (bits > MAX_INTEGER_BITS) lexer.fail(`an integer may have ${MAX_INTEGER_BITS} bits at most`);
    lexer.advance();
    return integerType(bits);
  }

  private packedStruct(): Type {
    const fields = this.lexer.listUntil("}", this.parse);
    this.lexer.expect(">");
    return structType(fields, true);
  }

  private vector(): Type {
    const [length, element] = this.repeated(">");
    const isValid = isScalar(element) && length > 0 && length <= MAX_LANES;
    return isValid ? vectorType(length, element) : this.lexer.fail(`a vector holds 1 to ${MAX_LANES} scalars`);
  }

  private repeated(close: string): [length: number, element: Type] {
    const length = this.lexer.count();
    this.lexer.expect("x");
    const element = this.parse();
    this.lexer.expect(close);
    return [length, element];
  }
}
