import type { FunctionBody, Label, Operand, PtxFunction, Register, Statement, Variable } from "../ast.ts";
import { brief, type SourceLocation, type Span } from "../diagnostics.ts";
import { type Mnemonic, matchMnemonic } from "../isa/forms.ts";
import { type Refusal, refuseFeature, refuseMnemonic, refuseOperands } from "../isa/refusals.ts";
import { limits } from "../limits.ts";
import { parseCall } from "./calls.ts";
import { conformOperands } from "./conform.ts";
import { parseCount } from "./constants.ts";
import { atDeclaration, parseDeclaration, parseLinkage, parseSignature, Storage } from "./declarations.ts";
import { ABANDONED, type Lexer } from "./lexer.ts";
import type { Locations } from "./locations.ts";
import { OperandParser, type RawOperand } from "./operands.ts";
import { type Entity, Scope } from "./scopes.ts";

const UNBOUND: Label = { name: "", target: -1 };

export function skipPragma(lexer: Lexer): void {
  lexer.list(() => lexer.take("string", "a string"));
  lexer.expect(";");
}

/** What the functions of a module share while it is read. */
export interface ModuleContext {
  readonly storage: Storage;
  readonly locations: Locations;
  /** The verdict on each mnemonic met so far. */
  readonly mnemonics: Map<string, Mnemonic | Refusal>;
}

/** Reads one function's body. */
export class BodyParser {
  private readonly lexer: Lexer;
  private readonly context: ModuleContext;
  private readonly operands: OperandParser;
  private readonly kernelParameters: ReadonlySet<Variable | Register>;
  private readonly storage = new Storage();
  private readonly labels: Label[] = [];
  private readonly statements: Statement[] = [];
  private source: SourceLocation | undefined;

  /** `scope` holds the function's parameters. */
  constructor(lexer: Lexer, fn: PtxFunction, scope: Scope, context: ModuleContext) {
    this.lexer = lexer;
    this.context = context;
    this.kernelParameters = new Set(fn.isKernel ? fn.parameters : []);
    this.operands = new OperandParser(lexer, scope, context.storage);
  }

  parse(): FunctionBody {
    const { scope } = this.operands;
    const opening = this.lexer.span();
    this.block();
    scope.close();
    const span = this.lexer.spanFrom(opening);
    const { labels, statements } = this;
    return { registers: scope.registers, variables: this.storage.variables, labels, statements, span };
  }

  refuse({ code, message, notes }: Refusal, span: Span, guard?: Statement["guard"]): void {
    const diagnostic = { code, message, notes, file: this.lexer.file, span };
    this.statements.push({ kind: "unsupported", diagnostic, guard, span, source: this.source });
  }

  private block(): void {
    const { lexer, operands } = this;
    const outer = operands.scope;
    const scope = new Scope(lexer, outer);
    lexer.expect("{");
    operands.scope = scope;
    while (!lexer.is("}")) {
      if (lexer.isKind("end")) lexer.expected('"}"');
      const { openBraces } = lexer;
      try {
        this.item(scope);
      } catch (thrown) {
        if (thrown !== ABANDONED) throw thrown;
        this.skipToEnd(openBraces);
      }
    }
    scope.close();
    operands.scope = outer;
    lexer.advance();
  }

  private item(scope: Scope): void {
    const { lexer } = this;
    if (lexer.isKind("name") && lexer.isLabel()) this.labelled(scope);
    else if (lexer.isKind("name") || lexer.is("@")) this.statement();
    else if (lexer.is("{")) this.block();
    else if (lexer.accept(".loc")) this.source = this.context.locations.parseLoc();
    else if (lexer.accept(".file")) this.context.locations.parseFile();
    else if (lexer.accept(".pragma")) skipPragma(lexer);
    else if (!lexer.accept(";")) {
      const linkage = parseLinkage(lexer);
      if (!atDeclaration(lexer)) lexer.expected("an instruction or a declaration");
      parseDeclaration(lexer, scope, linkage, this.context.storage, this.storage);
    }
  }

  private labelled(scope: Scope): void {
    const { lexer } = this;
    const span = lexer.span();
    const name = lexer.advance();
    lexer.expect(":");
    let entity: Entity;
    if (lexer.accept(".branchtargets")) {
      entity = { kind: "branchtargets", labels: this.branchTargets(scope) };
    } else if (lexer.accept(".calltargets")) {
      entity = { kind: "calltargets", targets: lexer.list(() => this.callTarget()) };
    } else if (lexer.accept(".callprototype")) {
      entity = { kind: "prototype", ...parseSignature(lexer, new Scope(lexer, scope, [])) };
      while (lexer.isKind("directive") || lexer.isKind("number")) lexer.advance();
    } else {
      const label = { name, target: this.statements.length };
      scope.defineLabel(label, span);
      this.labels.push(label);
      return;
    }
    scope.declare(name, entity, span);
    lexer.expect(";");
  }

  private branchTargets(scope: Scope): Label[] {
    const { lexer } = this;
    const labels: Label[] = [];
    do {
      const span = lexer.span();
      const name = lexer.take("name", "a label");
      const isRange = lexer.accept("<");
      const count = isRange ? parseCount(lexer) : 1;
      if (isRange) lexer.expect(">");
      lexer.countDeclarations(count);
      for (let member = 0; member < count; member++) {
        const index = labels.push(UNBOUND) - 1;
        scope.useLabel(isRange ? `${name}${member}` : name, span, (label) => {
          labels[index] = label;
        });
      }
    } while (lexer.accept(","));
    return labels;
  }

  private callTarget(): PtxFunction {
    const span = this.lexer.span();
    const target = this.operands.entity("a function");
    return target.kind === "function" ? target : this.lexer.fail("bad-call", "this is not a function", span);
  }

  private guard(): Statement["guard"] {
    const lexer: Lexer = this.lexer;
    if (!lexer.accept("@")) return undefined;
    const negated = lexer.accept("!");
    const span = lexer.span();
    const register = this.operands.entity("a predicate");
    if (register.kind !== "register" || register.type !== "pred") {
      lexer.fail("bad-operand", "a guard must be a .pred register", span);
    }
    return { register, negated };
  }

  private statement(): void {
    const { lexer } = this;
    const first = lexer.span();
    const guard = this.guard();
    if (!lexer.isKind("name") || lexer.token[0] === "%") lexer.expected("an instruction");
    const text = lexer.mnemonic();
    if (text === "call" || text === "call.uni") this.call(first, guard);
    else this.instruction(text, first, guard);
    this.statements.push(...this.operands.implied.expand(this.statements.pop() as Statement));
  }

  private call(first: Span, guard: Statement["guard"]): void {
    const call = parseCall(this.lexer, this.operands, first);
    const span = this.end(first);
    for (const operand of [...call.results, ...call.arguments])
      this.checkParameterUse(operand, "given to a call", span);
    const isExternal = call.callee.kind === "function" && call.callee.linkage === "extern";
    const refusal = isExternal && /^_*cuda/.test(call.callee.name) ? refuseFeature(call.callee.name) : undefined;
    if (refusal) this.refuse(refusal, span, guard);
    else this.statements.push(Object.assign(call, { guard, span, source: this.source }));
  }

  private instruction(text: string, first: Span, guard: Statement["guard"]): void {
    const { lexer, source } = this;
    const mnemonic = this.context.mnemonics.get(text) ?? this.learn(text, first);
    if ("message" in mnemonic) {
      this.skipToEnd(lexer.openBraces);
      this.refuse(mnemonic, this.end(first), guard);
      return;
    }
    const { opcode, types, modifiers, space } = mnemonic;
    const raws = opcode === "bra" ? [this.label()] : this.operands.list();
    const span = this.end(first);
    const operands = conformOperands(raws, mnemonic);
    const refusal = this.operands.takeRefusal();
    if (refusal) this.refuse(refusal, span, guard);
    else if (typeof operands === "string")
      this.refuse(refuseOperands(text, mnemonic, raws.length, operands), span, guard);
    else {
      if (opcode === "st") this.checkParameterUse(operands[0], "written", span);
      this.statements.push({ kind: "instruction", opcode, types, modifiers, space, operands, guard, span, source });
    }
  }

  private checkParameterUse(operand: Operand, misuse: string, span: Span): void {
    const named = operand.kind === "address" ? operand.base : operand.kind === "symbol" ? operand.variable : undefined;
    if (!named || !this.kernelParameters.has(named)) return;
    this.lexer.report("bad-operand", `${brief(named.name)} is a kernel's parameter, which cannot be ${misuse}`, span, [
      "copy it with ld.param, and use the copy",
    ]);
  }

  private learn(text: string, span: Span): Mnemonic | Refusal {
    const { mnemonics } = this.context;
    this.lexer.check(limits.mnemonics, mnemonics.size + 1, span);
    const mnemonic = matchMnemonic(text) ?? refuseMnemonic(text);
    mnemonics.set(text, mnemonic);
    return mnemonic;
  }

  private label(): RawOperand {
    const operand = { kind: "label" as const, label: UNBOUND };
    const span = this.lexer.span();
    this.operands.scope.useLabel(this.lexer.take("name", "a label"), span, (label) => {
      operand.label = label;
    });
    return operand;
  }

  /** Stops at the statement's semicolon or, if that is missing, at the brace that ends the block. */
  private skipToEnd(braces: number): void {
    const { lexer } = this;
    while (!lexer.is(";") && !lexer.isKind("end") && !(lexer.is("}") && lexer.openBraces <= braces)) lexer.advance();
  }

  private end(first: Span): Span {
    this.lexer.expect(";");
    return this.lexer.spanFrom(first);
  }
}
