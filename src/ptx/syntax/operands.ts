import type { AddressOperand, Operand, Register } from "../ast.ts";
import { brief, type Span } from "../diagnostics.ts";
import { type Refusal, refuseFeature } from "../isa/refusals.ts";
import { isRefusedRegister, isSpecialRegister } from "../isa/specials.ts";
import { bytesOf } from "../types.ts";
import { type Constant, parseConstant, parseInteger, parseOffset } from "./constants.ts";
import type { Storage } from "./declarations.ts";
import { ImpliedInstructions } from "./implied.ts";
import type { Lexer } from "./lexer.ts";
import type { Entity, Scope } from "./scopes.ts";

/** An operand as written. Constants have no width yet, since that comes from the instruction's form. */
export type RawOperand =
  | Exclude<Operand, { kind: "immediate" | "vector" | "pair" | "image" }>
  | { readonly kind: "sum"; readonly result: Register }
  | { readonly kind: "constant"; readonly constant: Constant }
  | { readonly kind: "vector"; readonly elements: readonly RawOperand[] }
  | { readonly kind: "pair"; readonly first: RawOperand; readonly second: RawOperand }
  | { readonly kind: "image"; readonly parts: readonly RawOperand[] };

const SINK = { kind: "sink" } as const;

const SELECTOR = /^\.(?:b[0-7]{1,4}|h[0-3]{1,2})$/;

/** Reads the operands of one function, resolving names in `scope`. */
export class OperandParser {
  scope: Scope;
  readonly implied: ImpliedInstructions;
  private refusal: Refusal | undefined;
  private readonly lexer: Lexer;
  private readonly module: Storage;
  /** One operand a register, by its index: most operands are these. */
  private readonly plain: RawOperand[] = [];

  constructor(lexer: Lexer, scope: Scope, module: Storage) {
    this.module = module;
    this.lexer = lexer;
    this.scope = scope;
    this.implied = new ImpliedInstructions(scope, module);
  }

  readonly operand = (): RawOperand => {
    const { lexer } = this;
    if (lexer.accept("[")) return this.bracketed();
    const first = this.value();
    if (first.kind === "register" && !first.negated && lexer.is("+")) return this.sum(first.register);
    return lexer.accept("|") ? { kind: "pair", first, second: this.scalar() } : first;
  };

  /** An instruction's operands, if it has any. */
  list(): RawOperand[] {
    const { lexer } = this;
    return lexer.is(";") || lexer.is("}") ? [] : lexer.list(this.operand);
  }

  /** Why an operand read since the last call, though valid PTX, cannot run. */
  takeRefusal(): Refusal | undefined {
    const { refusal } = this;
    this.refusal = undefined;
    return refusal;
  }

  /** Passes a name that must be declared. */
  entity(what: string): Entity {
    const { lexer } = this;
    if (!lexer.isKind("name")) lexer.expected(what);
    const entity = this.lookUp(lexer.token) ?? this.unknown(lexer.token, lexer.span());
    lexer.advance();
    return entity;
  }

  private readonly value = (): RawOperand =>
    this.lexer.accept("{") ? { kind: "vector", elements: this.lexer.listUntil("}", this.scalar) } : this.scalar();

  private readonly scalar = (): RawOperand => {
    const { lexer } = this;
    if (this.atName()) return this.named();
    const prefix = lexer.is("!") || lexer.is("-") ? lexer.advance() : undefined;
    if (!this.atName()) return { kind: "constant", constant: parseConstant(lexer, 0, prefix) };
    const span = lexer.span();
    const operand = this.named();
    if (operand.kind === "register" && prefix === "!") return { ...operand, negated: true };
    if ((operand.kind === "register" || operand.kind === "selection") && prefix === "-") {
      const selector = operand.kind === "selection" ? operand.selector : "";
      return { kind: "selection", register: operand.register, selector, negated: true };
    }
    return lexer.fail("bad-operand", `${prefix} applies only to a register or a constant`, span);
  };

  private sum(register: Register): RawOperand {
    const { name } = register;
    if (!/^[bsu](?:16|32|64)$/.test(register.type)) {
      const message = `a constant can be added only to an integer of 16 to 64 bits, and ${brief(name)} is .${register.type}`;
      this.lexer.fail("bad-operand", message);
    }
    return { kind: "sum", result: this.implied.sum(register, parseOffset(this.lexer)) };
  }

  private lookUp(name: string): Entity | undefined {
    const entity = this.scope.lookUp(name);
    if (entity?.kind === "register") return this.inFunction(entity);
    if (entity?.kind !== "registers") return entity;
    return { kind: "registers", elements: entity.elements.map((element) => this.inFunction(element)) };
  }

  private inFunction(register: Register): Register {
    const isOwn = this.scope.registers[register.index] === register;
    return isOwn ? register : this.implied.copyOf(register, this.lexer.span());
  }

  private atName(): boolean {
    return this.lexer.isKind("name") && !this.lexer.is("WARP_SZ");
  }

  private named(): RawOperand {
    const lexer: Lexer = this.lexer;
    const entity = this.lookUp(lexer.token);
    if (entity?.kind === "register") {
      lexer.advance();
      if (!lexer.isKind("directive") || !SELECTOR.test(lexer.token)) return this.read(entity);
      return { kind: "selection", register: entity, selector: lexer.advance().slice(1), negated: false };
    }
    const span = lexer.span();
    const name = lexer.advance();
    switch (entity?.kind) {
      case undefined:
        return name === "_" ? SINK : this.special(name, span);
      case "registers": {
        if (!lexer.isKind("directive")) return { kind: "vector", elements: entity.elements.map((r) => this.read(r)) };
        const element = entity.elements[[".x", ".y", ".z", ".w", ".r", ".g", ".b", ".a"].indexOf(lexer.token) % 4];
        if (!element) lexer.fail("bad-operand", `${brief(name)} has no element ${brief(lexer.token)}`);
        lexer.advance();
        return this.read(element);
      }
      case "variable": {
        if (entity.reference) return this.read(this.implied.handle(entity));
        let offset = 0n;
        if (lexer.accept("[")) {
          offset = parseInteger(lexer) * BigInt(bytesOf(entity.type));
          lexer.expect("]");
        }
        return { kind: "symbol", variable: entity, offset: Number(offset + parseOffset(lexer)) };
      }
      case "function":
        return { kind: "function", function: entity };
      case "branchtargets":
        return { kind: "labels", labels: entity.labels };
      case "sampler":
        this.refusal = {
          code: "unsupported-feature",
          message: `${brief(name)} is a sampler apart from its texture, which only OpenCL has`,
          notes: ["fetch from [texture, coordinates], and give the sampling to image.texture"],
        };
        return SINK;
      default:
        return lexer.fail("bad-operand", `${brief(name)} can only be used by a call`, span);
    }
  }

  private read(register: Register): RawOperand {
    this.plain[register.index] ??= { kind: "register", register, negated: false };
    return this.plain[register.index];
  }

  private special(written: string, span: Span): RawOperand {
    const { lexer } = this;
    if (written[0] !== "%") this.unknown(written, span);
    const name = written.slice(1) + (lexer.isKind("directive") ? lexer.advance() : "");
    if (/^n?(?:tid|ctaid)(?:\.w)?$/.test(name)) {
      const unused: RawOperand = { kind: "constant", constant: { kind: "signed", value: 0n } };
      const axes = ["x", "y", "z"].map((axis): RawOperand => ({ kind: "special", name: `${name}.${axis}` }));
      return name.endsWith(".w") ? unused : { kind: "vector", elements: [...axes, unused] };
    }
    if (isSpecialRegister(name)) return { kind: "special", name };
    if (name === "reserved_smem_offset_1")
      return { kind: "symbol", variable: this.module.reservedShared(span), offset: 0 };
    if (!isRefusedRegister(name)) this.unknown(`%${name}`, span);
    this.refusal = refuseFeature(`%${brief(name)}`) ?? {
      code: "unsupported-feature",
      message: `the special register %${brief(name)} is not supported`,
      notes: ["compile with -arch=sm_80, and remove any inline PTX that reads it"],
    };
    return SINK;
  }

  private unknown(name: string, span: Span): never {
    if (name[0] !== "%") this.lexer.fail("unknown-name", `unknown name ${brief(name)}`, span);
    this.lexer.fail("unknown-register", `unknown register ${brief(name)}`, span, [
      "declare it with .reg; a range such as %r<4> ends at %r3",
    ]);
  }

  private bracketed(): RawOperand {
    const { lexer } = this;
    const span = lexer.span();
    const base = this.atName() ? this.named() : undefined;
    if (base && lexer.accept(",")) return { kind: "image", parts: [base, ...lexer.listUntil("]", this.value)] };
    let address: AddressOperand | typeof SINK = SINK;
    if (!base) address = { kind: "address", offset: parseInteger(lexer) };
    else if (base.kind === "register") address = { kind: "address", base: base.register, offset: parseOffset(lexer) };
    else if (base.kind === "symbol") address = { kind: "address", base: base.variable, offset: BigInt(base.offset) };
    else if (!this.refusal) lexer.fail("bad-operand", "an address starts from a register or a variable", span);
    lexer.expect("]");
    return address;
  }
}
