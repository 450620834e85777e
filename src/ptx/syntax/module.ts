import type { Linkage, PtxFunction, PtxModule } from "../ast.ts";
import { brief, type Span } from "../diagnostics.ts";
import { type Refusal, refuseFeature, USE_64_BITS } from "../isa/refusals.ts";
import { sameSignature } from "../layout.ts";
import type { Dim3 } from "../types.ts";
import { BodyParser, type ModuleContext, skipPragma } from "./body.ts";
import { parseCount } from "./constants.ts";
import {
  atDeclaration,
  parseDeclaration,
  parseLinkage,
  parseSignature,
  type Storage,
  skipAttribute,
} from "./declarations.ts";
import { ABANDONED, type Lexer } from "./lexer.ts";
import { Locations } from "./locations.ts";
import { type Mutable, Scope } from "./scopes.ts";

/** Directives of a function that change no result. */
const TUNING = /^\.(?:maxnreg|minnctapersm|maxnctapersm|maxclusterrank|noreturn|abi_preserve\w*|local_maxnreg)$/;
const STARTS_ITEM = /^\.(?:visible|weak|common|extern|entry|func|global|const|shared|file|section)$/;

export const atBanner = (lexer: Lexer): boolean => lexer.is("Fatbin") || lexer.is("member");

/** Passes the lines that cuobjdump prints between modules, if they are next. */
export function skipBanner(lexer: Lexer): boolean {
  if (!atBanner(lexer)) return false;
  while (!lexer.isKind("end") && !lexer.is(".version")) lexer.skipLine();
  return true;
}

/** Reads one module, and leaves its errors with the lexer. */
export class ModuleParser {
  private readonly lexer: Lexer;
  private readonly scope: Scope;
  private readonly locations: Locations;
  private readonly storage: Storage;
  private readonly mnemonics: ModuleContext["mnemonics"];
  private readonly functions = new Map<string, Mutable<PtxFunction>>();
  private readonly aliases: { alias: Mutable<PtxFunction>; original: PtxFunction; span: Span }[] = [];
  private target = "";

  constructor(lexer: Lexer, storage: Storage, mnemonics: ModuleContext["mnemonics"]) {
    this.mnemonics = mnemonics;
    this.lexer = lexer;
    this.storage = storage;
    this.scope = new Scope(this.lexer);
    this.locations = new Locations(this.lexer);
  }

  parse(): PtxModule {
    const { lexer, functions } = this;
    let version = "";
    lexer.countDeclarations();
    this.recovering(() => {
      lexer.expect(".version");
      if (!/^\d+\.\d+$/.test(lexer.token)) lexer.expected("a version such as 8.5");
      version = lexer.advance();
      if (!lexer.is(".target")) lexer.expected('".target"');
    });
    while (!skipBanner(lexer) && !lexer.isKind("end") && !lexer.is(".version")) this.recovering(() => this.item());
    this.resolveAliases();
    this.locations.finish();
    const { file, text } = lexer;
    return { file, text, version, target: this.target, variables: this.storage.variables, functions };
  }

  private recovering(parse: () => void): void {
    const { lexer } = this;
    const { start } = lexer;
    try {
      parse();
    } catch (thrown) {
      if (thrown !== ABANDONED) throw thrown;
      if (lexer.start === start) lexer.advance();
      const atItem = (): boolean => STARTS_ITEM.test(lexer.token) && (lexer.column === 1 || lexer.openBraces <= 0);
      for (let passed = ""; !lexer.isKind("end") && !(atItem() && passed !== ".ptr"); ) passed = lexer.advance();
      lexer.openBraces = 0;
    }
  }

  private item(): void {
    const { lexer } = this;
    const span = lexer.span();
    if (lexer.accept(".target")) {
      const words = lexer.list(() => lexer.take("name", "a target such as sm_80"));
      this.target = words.find((word) => /^(?:sm|compute)_/.test(word)) ?? this.target;
    } else if (lexer.accept(".address_size")) {
      if (parseCount(lexer) === 64) return;
      lexer.stop("address-size", "only 64-bit addresses are supported", lexer.spanFrom(span), [USE_64_BITS]);
    } else if (lexer.accept(".file")) this.locations.parseFile();
    else if (lexer.accept(".loc")) this.locations.parseLoc();
    else if (lexer.accept(".pragma")) skipPragma(lexer);
    else if (lexer.accept(".section")) this.skipSection();
    else if (lexer.accept(".alias")) this.alias(span);
    else if (lexer.accept("@")) this.skipDwarf();
    // NVRTC ends a module with a NUL, and a line end or another module may follow.
    else if (!lexer.accept(";") && !lexer.accept("\0")) {
      const linkage = parseLinkage(lexer);
      if (lexer.is(".entry") || lexer.is(".func")) this.function(linkage);
      else if (atDeclaration(lexer)) parseDeclaration(lexer, this.scope, linkage, this.storage, this.storage);
      else lexer.expected("a kernel, a function or a variable");
    }
  }

  private skipSection(): void {
    const { lexer } = this;
    while (lexer.isKind("directive") || lexer.isKind("name")) lexer.advance();
    lexer.expect("{");
    while (!lexer.is("}") && !lexer.isKind("end")) lexer.advance();
    lexer.expect("}");
  }

  private skipDwarf(): void {
    this.lexer.expect("@");
    if (!this.lexer.is("DWARF")) this.lexer.expected("DWARF");
    this.lexer.skipLine();
  }

  private alias(span: Span): void {
    const lexer: Lexer = this.lexer;
    const [alias, original] = lexer.list(() => this.functions.get(lexer.take("name", "a function")));
    if (!alias || !original) lexer.fail("bad-declaration", ".alias needs two declared functions", span);
    this.aliases.push({ alias, original, span });
    lexer.expect(";");
  }

  private resolveAliases(): void {
    for (const { alias, original, span } of this.aliases) {
      const { parameters, results, body } = original;
      if (body && !alias.body && sameSignature(alias, original)) Object.assign(alias, { parameters, results, body });
      else this.lexer.report("bad-declaration", "an alias must be a prototype of a function that is defined", span);
    }
  }

  private function(linkage: Linkage): void {
    const { lexer } = this;
    lexer.countDeclarations();
    const isKernel = lexer.advance() === ".entry";
    if (lexer.accept(".attribute")) skipAttribute(lexer);
    const scope = new Scope(lexer, this.scope, []);
    const { name, span, parameters, results } = parseSignature(lexer, scope);
    if (isKernel && (results.length > 0 || parameters.some(({ kind }) => kind === "register"))) {
      lexer.report("bad-declaration", "a kernel takes .param parameters and has no results", span);
    }
    const written: Mutable<PtxFunction> = { kind: "function", name, isKernel, linkage, parameters, results, span };
    const refusals = this.functionDirectives(written);
    const declared = this.declare(written);
    if (!lexer.is("{")) {
      lexer.accept(";");
      if (!lexer.isKind("directive") && !lexer.isKind("end")) lexer.expected('"{" or ";"');
      return;
    }
    if (declared.body) lexer.report("duplicate-name", `${brief(name)} is already defined`, span);
    Object.assign(declared, written);
    const { storage, locations, mnemonics } = this;
    const parser = new BodyParser(lexer, written, scope, { storage, locations, mnemonics });
    for (const [refusal, where] of refusals) parser.refuse(refusal, where);
    declared.body = parser.parse();
  }

  /** The one object that stands for the function: an earlier prototype, if there is one. */
  private declare(written: Mutable<PtxFunction>): Mutable<PtxFunction> {
    const { name, span } = written;
    const earlier = this.functions.get(name);
    if (!earlier) {
      this.scope.declare(name, written, span);
      this.functions.set(name, written);
    } else if (earlier.isKernel !== written.isKernel || !sameSignature(earlier, written)) {
      const message = `${brief(name)} differs from its declaration on line ${earlier.span.line}`;
      this.lexer.report("bad-declaration", message, span);
    }
    return earlier ?? written;
  }

  private functionDirectives(written: Mutable<PtxFunction>): [Refusal, Span][] {
    const { lexer } = this;
    const refusals: [Refusal, Span][] = [];
    for (;;) {
      const span = lexer.span();
      const refusal = lexer.isKind("directive") ? refuseFeature(brief(lexer.token)) : undefined;
      if (lexer.accept(".maxntid")) written.maxThreads = this.blockShape().reduce((all, axis) => all * axis);
      else if (lexer.accept(".reqntid")) written.requiredBlock = this.blockShape();
      else if (lexer.accept(".pragma")) skipPragma(lexer);
      else if (TUNING.test(lexer.token) || refusal) {
        if (!TUNING.test(lexer.advance()) && refusal && refusals.length === 0) refusals.push([refusal, span]);
        if (lexer.isKind("number")) lexer.list(() => parseCount(lexer));
      } else return refusals;
    }
  }

  private blockShape(): Dim3 {
    const { lexer } = this;
    const span = lexer.span();
    const [x, y = 1, z = 1, ...rest] = lexer.list(() => parseCount(lexer));
    if (rest.length > 0 || x * y * z === 0) {
      lexer.fail("bad-declaration", "a block has one to three sizes, each at least 1", lexer.spanFrom(span));
    }
    return [x, y, z];
  }
}
