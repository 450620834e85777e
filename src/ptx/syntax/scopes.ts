import type { Label, PtxFunction, Register, Signature, Variable } from "../ast.ts";
import { brief, type Span } from "../diagnostics.ts";
import { limits } from "../limits.ts";
import type { ScalarType } from "../types.ts";
import type { Lexer } from "./lexer.ts";

export type Mutable<T> = { -readonly [K in keyof T]: T[K] };

interface VectorRegister {
  readonly kind: "registers";
  readonly elements: readonly Register[];
}

/** What a name can stand for. Labels are apart, since they are used before they are defined. */
export type Entity =
  | Register
  | Variable
  | PtxFunction
  | VectorRegister
  | { readonly kind: "branchtargets"; readonly labels: readonly Label[] }
  | { readonly kind: "calltargets"; readonly targets: readonly PtxFunction[] }
  | ({ readonly kind: "prototype" } & Signature)
  | { readonly kind: "sampler" };

export interface RegisterShape {
  readonly type: ScalarType;
  /** Elements of a vector register; 1 for a scalar. */
  readonly width: number;
}

interface LabelUse {
  readonly name: string;
  readonly span: Span;
  readonly bind: (label: Label) => void;
}

/** Registers declared as `%r<100>`. */
interface Range extends RegisterShape {
  readonly count: number;
  readonly scope: Scope;
}

const MAX_INDEX_DIGITS = 8;
/** The scopes of the module and of the parameters lie around a body's. */
const BODY_DEPTH = 2;

/** A block's names. The module's scope has no parent. */
export class Scope {
  readonly parent: Scope | undefined;
  readonly depth: number;
  /** All registers of the function so far. */
  readonly registers: Register[];
  private readonly lexer: Lexer;
  private readonly entities = new Map<string, Entity>();
  /** Those of all open blocks by prefix, the innermost last, so that a search does not slow down with depth. */
  private readonly ranges: Map<string, Range[]>;
  private readonly ownPrefixes: string[] = [];
  private labels?: Map<string, Label>;
  /** Those not yet bound in the whole function. This block's begin at `firstUse`. */
  private readonly labelUses: LabelUse[];
  private readonly firstUse: number;

  constructor(lexer: Lexer, parent?: Scope, registers = parent?.registers ?? []) {
    this.lexer = lexer;
    this.parent = parent;
    this.registers = registers;
    this.ranges = parent?.ranges ?? new Map();
    this.labelUses = parent?.labelUses ?? [];
    this.firstUse = this.labelUses.length;
    this.depth = parent ? parent.depth + 1 : 0;
    lexer.check(limits.nesting, this.depth);
  }

  own(name: string): Entity | undefined {
    const entity = this.entities.get(name);
    if (entity || this.ownPrefixes.length === 0) return entity;
    const range = this.innermostRange(name);
    return range?.scope === this ? this.createMember(name, range) : undefined;
  }

  lookUp(name: string): Entity | undefined {
    let range: Range | null | undefined;
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const entity = scope.entities.get(name);
      if (entity) return entity;
      if (range === undefined && scope.ownPrefixes.length > 0) range = this.innermostRange(name) ?? null;
      if (range?.scope === scope) return scope.createMember(name, range);
    }
    return undefined;
  }

  declare(name: string, entity: Entity, span: Span): void {
    if (name === "_") return;
    if (this.own(name)) this.reportDuplicate(name, span);
    this.entities.set(name, entity);
  }

  declareRange(prefix: string, { type, width }: RegisterShape, count: number, span: Span): void {
    const ranges = this.ranges.get(prefix) ?? [];
    if (ranges.at(-1)?.scope === this) this.reportDuplicate(prefix, span);
    ranges.push({ type, width, count, scope: this });
    this.ranges.set(prefix, ranges);
    this.ownPrefixes.push(prefix);
  }

  createRegister(name: string, type: ScalarType, element?: number): Register {
    const isNested = this.depth > BODY_DEPTH;
    const register: Register = { kind: "register", name, type, index: this.registers.length, element, isNested };
    this.registers.push(register);
    return register;
  }

  createRegisters(name: string, { type, width }: RegisterShape): Register | VectorRegister {
    if (width === 1) return this.createRegister(name, type);
    this.lexer.countDeclarations(width);
    const elements = Array.from({ length: width }, (_, i) => this.createRegister(`${name}.${"xyzw"[i] ?? i}`, type, i));
    return { kind: "registers", elements };
  }

  defineLabel(label: Label, span: Span): void {
    this.labels ??= new Map();
    if (this.labels.has(label.name)) this.reportDuplicate(label.name, span);
    this.labels.set(label.name, label);
  }

  /** Calls `bind` when the nearest block that defines the label has ended. */
  useLabel(name: string, span: Span, bind: (label: Label) => void): void {
    this.labelUses.push({ name, span, bind });
  }

  close(): void {
    for (const prefix of this.ownPrefixes) this.ranges.get(prefix)?.pop();
    const { labelUses, labels } = this;
    const hasOuterBlock = this.parent?.parent !== undefined;
    if (hasOuterBlock && !labels) return;
    for (const use of labelUses.splice(this.firstUse)) {
      const label = labels?.get(use.name);
      if (label) use.bind(label);
      else if (hasOuterBlock) labelUses.push(use);
      else this.lexer.report("unknown-label", `unknown label ${brief(use.name)}`, use.span);
    }
  }

  /** A prefix may itself end in digits, so every split of the name is tried. */
  private innermostRange(name: string): Range | undefined {
    let innermost: Range | undefined;
    for (let digits = 1, index = 0; digits < name.length && digits <= MAX_INDEX_DIGITS; digits++) {
      const digit = name.charCodeAt(name.length - digits) - 48;
      if (digit < 0 || digit > 9) break;
      index += digit * 10 ** (digits - 1);
      if (digit === 0 && digits > 1) continue;
      const range = this.ranges.get(name.slice(0, -digits))?.findLast(({ count }) => index < count);
      if (range && range.scope.depth > (innermost?.scope.depth ?? -1)) innermost = range;
    }
    return innermost;
  }

  private createMember(name: string, range: Range): Entity {
    const entity = this.createRegisters(name, range);
    this.entities.set(name, entity);
    return entity;
  }

  private reportDuplicate(name: string, span: Span): void {
    this.lexer.report("duplicate-name", `${brief(name)} is already declared in this scope`, span);
  }
}
