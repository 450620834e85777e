/** The instructions of one PTX function, as they are written. */
import type { MetadataNode } from "../ir.ts";
import { unsupported } from "../refusal.ts";

/** A register, or a constant's bits. */
export type Part = string | bigint;
export type Operand = Part | number;
export type Width = 1 | 16 | 32 | 64;

interface Line {
  readonly text: string;
  readonly location: MetadataNode | undefined;
  /** Set if nothing is lost by dropping the line when these registers are not read. */
  readonly results?: readonly string[];
}

const prefixes = { 1: "%p", 16: "%rs", 32: "%r", 64: "%rd" } as const;
const REGISTERS = /%(?:p|rs|r|rd)\d+/g;

/** More than the PTX reader takes. */
const MAX_LINES = 1_000_000;

export const registerType = (width: Width): string => (width === 1 ? "pred" : `b${width}`);

export const braces = (operands: readonly Operand[]): string =>
  operands.length === 1 ? String(operands[0]) : `{${operands.join(", ")}}`;

const statement = (mnemonic: string, operands: readonly Operand[]): string =>
  operands.length > 0 ? `\t${mnemonic} ${operands.join(", ")};` : `\t${mnemonic};`;

export class Code {
  /** The `DILocation` of what is written next. */
  location: MetadataNode | undefined;
  private readonly lines: Line[] = [];
  private readonly declarations: string[] = [];
  private readonly counts = { 1: 0, 16: 0, 32: 0, 64: 0 };
  /** What has been computed since the last label, by its instruction. */
  private readonly computed = new Map<string, string>();
  private names = 0;

  register(width: Width): string {
    return `${prefixes[width]}${this.counts[width]++}`;
  }

  /** For a label or a variable. No name of the program starts with `$`. */
  name(stem: string): string {
    return `$${stem}${this.names++}`;
  }

  /** Declares local memory, and returns its name. */
  local(bytes: number, alignment: number, stem = "local"): string {
    const name = this.name(stem);
    this.declarations.push(`\t.local .align ${alignment} .b8 ${name}[${Math.max(bytes, 1)}];`);
    return name;
  }

  /** An instruction whose one result depends on its operands alone. */
  compute(width: Width, mnemonic: string, ...operands: Operand[]): string {
    const key = `${mnemonic} ${operands}`;
    let result = this.computed.get(key);
    if (!result) {
      result = this.register(width);
      this.computed.set(key, result);
      this.define([result], mnemonic, ...operands);
    }
    return result;
  }

  /** An instruction that does nothing but set `results`, its first operand. */
  define(results: readonly string[], mnemonic: string, ...operands: Operand[]): void {
    this.write(statement(mnemonic, [braces(results), ...operands]), results);
  }

  /** An instruction that stays, whatever becomes of its results. */
  emit(mnemonic: string, ...operands: Operand[]): void {
    this.write(statement(mnemonic, operands));
  }

  write(text: string, results?: readonly string[]): void {
    if (this.lines.push({ text, location: this.location, results }) > MAX_LINES) {
      unsupported("this function is too large", "unroll and inline less, or split it");
    }
  }

  /** Sets a register that may have been set before. */
  assign(register: string, width: Width, value: Operand): void {
    this.define([register], `mov.${registerType(width)}`, value);
    this.computed.clear();
  }

  /** A register that `assign` may change. */
  variable(width: Width, value: Operand): string {
    const register = this.register(width);
    this.define([register], `mov.${registerType(width)}`, value);
    return register;
  }

  inRegister(width: Width, part: Part): string {
    return typeof part === "string" ? part : this.compute(width, `mov.${registerType(width)}`, part);
  }

  place(label: string): void {
    this.write(`${label}:`);
    this.computed.clear();
  }

  jump(label: string): void {
    this.emit("bra.uni", label);
  }

  branch(label: string, condition: Part, when = true): void {
    this.emit(`@${when ? "" : "!"}${this.inRegister(1, condition)} bra`, label);
  }

  /** Repeats `body` for as long as it returns true. */
  doWhile(body: () => Part): void {
    const start = this.name("L");
    this.place(start);
    this.branch(start, body());
  }

  when(condition: Part, body: () => void): void {
    const end = this.name("L");
    this.branch(end, condition, false);
    body();
    this.place(end);
  }

  /** The function's body, less what nothing needs. `directivesFor` gives what goes before an instruction. */
  finish(directivesFor: (location: MetadataNode | undefined) => string[]): string {
    const widths = ([1, 16, 32, 64] as const).filter((width) => this.counts[width] > 0);
    const text = widths.map((width) => `\t.reg .${registerType(width)} ${prefixes[width]}<${this.counts[width]}>;`);
    for (const declaration of this.declarations) text.push(declaration);
    const needed = this.neededLines();
    for (const line of this.lines) {
      if (needed.has(line)) text.push(...(line.text[0] === "\t" ? directivesFor(line.location) : []), line.text);
    }
    return text.join("\n");
  }

  private neededLines(): Set<Line> {
    const setters = new Map<string, Line[]>();
    for (const line of this.lines) {
      for (const result of line.results ?? []) if (!setters.get(result)?.push(line)) setters.set(result, [line]);
    }
    const needed = new Set(this.lines.filter(({ results }) => !results));
    for (const { text } of needed) {
      for (const register of text.match(REGISTERS) ?? []) {
        for (const setter of setters.get(register) ?? []) needed.add(setter);
        setters.delete(register);
      }
    }
    return needed;
  }
}
