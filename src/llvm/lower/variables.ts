/** Module variables and their initialisers. */
import { brief } from "../../ptx/diagnostics.ts";
import { limits } from "../../ptx/limits.ts";
import { sumOf } from "../analysis/offsets.ts";
import { alignmentIn, type IrFunction, type IrVariable, operationOf, type Value } from "../ir.ts";
import { unsupported } from "../refusal.ts";
import { laneType, layoutOf, memberOffset } from "../types.ts";
import { isDefined, linkageOf, nameOf, type Symbols, spaceOfVariable } from "./symbols.ts";

/** Eight bytes that hold an address. */
interface Relocation {
  readonly target: IrFunction | IrVariable;
  readonly text: string;
}

const SET_AT_RUN_TIME = "set it in a kernel, or copy it from the host";

/** The bytes of an initialiser, up to the last that is not zero. */
class Image {
  readonly relocations = new Map<number, Relocation>();
  private readonly symbols: Symbols;
  private bytes = new Uint8Array(16);
  private length = 0;

  constructor(symbols: Symbols) {
    this.symbols = symbols;
  }

  write(value: Value, offset: number): void {
    if (value.kind === "zero" || value.kind === "undefined") return;
    if (value.kind === "aggregate") {
      for (const [index, element] of value.elements.entries()) {
        this.write(element, offset + memberOffset(value.type, index));
      }
    } else if (value.kind === "bytes") this.reserve(offset + value.bytes.length).set(value.bytes, offset);
    else if (value.kind === "scalar" && Number.isInteger(offset)) {
      laneType(value.type);
      for (let at = offset, rest = value.bits; rest > 0n; rest >>= 8n, at++)
        this.reserve(at + 1)[at] = Number(rest & 0xffn);
    } else this.relocate(value, offset);
  }

  /** As numbers of `unit` bytes. An address that is not a whole number is written a byte at a time. */
  elements(unit: number): string[] {
    const view = new DataView(this.reserve(this.length + unit).buffer);
    const elements = Array.from({ length: Math.ceil((this.length - unit) / unit) }, (_, index) =>
      String(
        unit === 8
          ? view.getBigUint64(8 * index, true)
          : unit === 4
            ? view.getUint32(4 * index, true)
            : view.getUint8(index),
      ),
    );
    for (const [offset, { text }] of this.relocations) {
      if (unit === 8) elements[offset / 8] = text;
      else for (let byte = 0; byte < 8; byte++) elements[offset + byte] = `0xFF${"00".repeat(byte)}(${text})`;
    }
    return elements;
  }

  private relocate(value: Value, offset: number): void {
    const operation = operationOf(value);
    const pointer = operation?.opcode === "ptrtoint" && value.type.name === "i64" ? operation.operands[0] : value;
    const { root, terms, constant } = sumOf(pointer);
    const cast = operationOf(root);
    const number = cast?.opcode === "inttoptr" ? cast.operands[0] : root;
    if (number.kind === "scalar" && terms.length === 0 && Number.isInteger(offset)) {
      this.write({ ...number, bits: BigInt.asUintN(64, number.bits + constant) }, offset);
      return;
    }
    if (root.kind !== "global" || terms.length > 0) unsupported("this initialiser cannot be computed", SET_AT_RUN_TIME);
    const { global: target, offset: aliased } = this.symbols.resolve(root.name);
    if (target.kind === "variable" && spaceOfVariable(target) === "shared") {
      unsupported(
        `an initialiser cannot hold the address of the shared variable ${brief(target.name)}`,
        SET_AT_RUN_TIME,
      );
    }
    const name =
      target.kind === "variable" && pointer.type.name === "ptr" ? `generic(${nameOf(target)})` : nameOf(target);
    this.reserve(offset + 8);
    this.relocations.set(offset, { target, text: constant + aliased === 0n ? name : `${name}+${constant + aliased}` });
  }

  private reserve(length: number): Uint8Array {
    if (length > limits.initialisedMemory.most) unsupported("this initialiser is too large", SET_AT_RUN_TIME);
    this.length = Math.max(this.length, length);
    if (length > this.bytes.length) {
      const grown = new Uint8Array(2 * length);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    return this.bytes;
  }
}

/** Writes variables in any order: one that an initialiser needs early is declared `.extern` first. */
export class VariableWriter {
  private readonly symbols: Symbols;
  private readonly declared = new Set<IrVariable>();

  constructor(symbols: Symbols) {
    this.symbols = symbols;
  }

  write(variable: IrVariable): string {
    const image = new Image(this.symbols);
    if (variable.initialiser && spaceOfVariable(variable) !== "shared") image.write(variable.initialiser, 0);
    this.declared.add(variable);
    const early = [...image.relocations.values()].flatMap(({ target }) => {
      if (target.kind === "function" || this.declared.has(target)) return [];
      this.declared.add(target);
      return `${declaration(target, ".extern ", 1)};\n`;
    });
    const unit = unitOf(variable, [...image.relocations.keys()]);
    const elements = image.elements(unit);
    const initialiser = elements.length > 0 ? ` = {${elements.join(", ")}}` : "";
    return `${early.join("")}${declaration(variable, linkageOf(variable), unit)}${initialiser};`;
  }
}

const alignmentOf = ({ attributes, type }: IrVariable): number => alignmentIn(attributes) ?? layoutOf(type).alignment;

function unitOf(variable: IrVariable, addresses: readonly number[]): number {
  const fits = (unit: number): boolean =>
    [alignmentOf(variable), sizeOf(variable), ...addresses].every((bytes) => bytes % unit === 0);
  return fits(8) ? 8 : fits(4) && addresses.length === 0 ? 4 : 1;
}

/** Zero where the length is left open, as it is for dynamic shared memory. */
function sizeOf(variable: IrVariable): number {
  if (isDefined(variable)) return Math.max(layoutOf(variable.type).bytes, 1);
  const isOpaque = variable.type.kind === "struct" && !variable.type.fields;
  return isOpaque || spaceOfVariable(variable) === "shared" ? 0 : layoutOf(variable.type).bytes;
}

function declaration(variable: IrVariable, linkage: string, unit: number): string {
  // Clang knows `__managed__` only for HIP, so the headers define it as a section.
  const managed = variable.attributes.get("section") === "managed" ? " .attribute(.managed)" : "";
  const head = `${linkage}.${spaceOfVariable(variable)}${managed} .align ${alignmentOf(variable)} .u${8 * unit}`;
  return `${head} ${nameOf(variable)}[${sizeOf(variable) / unit || ""}]`;
}
