import type { Initialiser, Relocation } from "../ast.ts";
import { brief } from "../diagnostics.ts";
import { limits } from "../limits.ts";
import { bytesOf, type ScalarType } from "../types.ts";
import { bitsAs, parseConstant, parseCount, parseInteger, parseOffset } from "./constants.ts";
import type { Lexer } from "./lexer.ts";
import type { Scope } from "./scopes.ts";

/** Reads what follows the `=` of one variable. */
export class InitialiserParser {
  private readonly lexer: Lexer;
  private readonly scope: Scope;
  private readonly type: ScalarType;
  private readonly elementBytes: number;
  private readonly earlierBytes: number;
  private readonly relocations: Relocation[] = [];
  private bytes = new Uint8Array(16);
  private length = 0;

  /** `earlierBytes` is what the text's earlier initialisers cover. */
  constructor(lexer: Lexer, scope: Scope, type: ScalarType, earlierBytes: number) {
    this.lexer = lexer;
    this.scope = scope;
    this.type = type;
    this.elementBytes = bytesOf(type);
    this.earlierBytes = earlierBytes;
  }

  /** The first dimension may be infinite. `extent` is the bytes that the items given stand for. */
  parse(dimensions: readonly number[]): { initialiser: Initialiser; extent: number } {
    const extent = this.item(dimensions, 0);
    return { initialiser: { bytes: this.bytes.slice(0, this.length), relocations: this.relocations }, extent };
  }

  private item(dimensions: readonly number[], offset: number): number {
    const { lexer } = this;
    if (dimensions.length === 0) {
      this.element(offset);
      return this.elementBytes;
    }
    const [count, ...inner] = dimensions;
    const stride = inner.reduce((bytes, dimension) => bytes * dimension, this.elementBytes);
    lexer.expect("{");
    let index = 0;
    while (!lexer.is("}")) {
      if (index >= count) lexer.fail("bad-initialiser", `too many initial values: there is room for ${count}`);
      this.item(inner, offset + stride * index++);
      if (!lexer.accept(",")) break;
    }
    lexer.expect("}");
    return stride * index;
  }

  private element(offset: number): void {
    const lexer: Lexer = this.lexer;
    const { elementBytes } = this;
    this.reserve(offset + elementBytes);
    if (this.atAddress()) {
      if (elementBytes < 4) lexer.fail("bad-initialiser", `an address does not fit in .${this.type}`);
      this.address(offset, elementBytes, 0);
      return;
    }
    const span = lexer.span();
    const constant = parseConstant(lexer);
    // Clang 19 initialises a `_Float16` with a double, of which ptxas keeps the low bits.
    let bits = this.type === "b16" ? BigInt.asUintN(16, constant.value) : bitsAs(constant, this.type);
    if (bits === undefined) lexer.fail("bad-initialiser", `this is not a .${this.type} value`, lexer.spanFrom(span));
    if (lexer.accept("(")) {
      const firstByte = [0, 1, 2, 3, 4, 5, 6, 7].find((byte) => constant.value === 0xffn << BigInt(8 * byte));
      if (firstByte === undefined) lexer.fail("bad-initialiser", "a mask must select one byte, as 0xFF00 does", span);
      bits = 0n;
      if (this.atAddress()) this.address(offset, 1, firstByte);
      else bits = (parseInteger(lexer) >> BigInt(8 * firstByte)) & 0xffn;
      lexer.expect(")");
    }
    this.write(offset, bits);
  }

  /** A word at a time, since arithmetic on a bigint is slow and tables have millions of elements. */
  private write(offset: number, bits: bigint): void {
    const isWide = bits > 0xffffffffn;
    for (let at = offset, word = Number(isWide ? bits & 0xffffffffn : bits); word !== 0; word >>>= 8) {
      this.bytes[at++] = word;
    }
    if (isWide) this.write(offset + 4, bits >> 32n);
  }

  private atAddress(): boolean {
    return this.lexer.isKind("name") && !this.lexer.is("WARP_SZ");
  }

  private address(offset: number, size: number, firstByte: number): void {
    const lexer: Lexer = this.lexer;
    let span = lexer.span();
    let name = lexer.advance();
    const generic = name === "generic" && lexer.accept("(");
    if (generic) {
      span = lexer.span();
      name = lexer.take("name", "a variable");
    }
    const target = this.scope.lookUp(name);
    if (!target) lexer.fail("unknown-name", `unknown name ${brief(name)}`, span);
    if (target.kind !== "function" && !(target.kind === "variable" && /global|const/.test(target.space))) {
      lexer.fail("bad-initialiser", `${brief(name)} is not a function or a .global or .const variable`, span);
    }
    let addend = 0;
    if (target.kind === "variable" && lexer.accept("[")) {
      addend = parseCount(lexer) * bytesOf(target.type);
      lexer.expect("]");
    }
    addend += Number(parseOffset(lexer));
    if (generic) lexer.expect(")");
    this.relocations.push({ offset, size, firstByte, target, addend: addend + Number(parseOffset(lexer)), generic });
  }

  private reserve(length: number): void {
    this.lexer.check(limits.initialisedMemory, this.earlierBytes + length);
    this.length = length;
    if (length <= this.bytes.length) return;
    const grown = new Uint8Array(2 * length);
    grown.set(this.bytes);
    this.bytes = grown;
  }
}
