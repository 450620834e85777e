import { bitsOf, type ScalarType, type StateSpace, scalarTypes } from "../types.ts";
import { isa, isOpcode, type Opcode } from "./table.ts";

/** What one operand of one concrete mnemonic must be. */
export interface OperandRule {
  readonly name: string;
  readonly shape: "value" | "address" | "image" | "label" | "labels";
  /** Of the value, of a vector's elements or of an image's coordinates. */
  readonly type: ScalarType;
  /** The elements of a vector or the coordinates of an image; undefined for a scalar. */
  readonly count: number | undefined;
  readonly isResult: boolean;
  readonly isConstant: boolean;
  readonly isOptional: boolean;
  readonly mayBeWider: boolean;
  readonly maySelect: boolean;
  readonly mayPair: boolean;
}

/** A mnemonic taken apart, with the operand lists that the table allows it. */
export interface Mnemonic {
  readonly opcode: Opcode;
  readonly types: readonly ScalarType[];
  readonly modifiers: readonly string[];
  readonly space: StateSpace | undefined;
  readonly signatures: readonly (readonly OperandRule[])[];
}

interface Slot {
  readonly choices: readonly string[];
  readonly isOptional: boolean;
}

export interface Form {
  readonly slots: readonly Slot[];
  readonly operands: readonly string[];
}

export const isScalarType = (name: string): name is ScalarType => Object.hasOwn(scalarTypes, name);
export const isStateSpace = (name: string): name is StateSpace => /^(?:global|shared|local|const|param)$/.test(name);

const parsedForms = new Map<Opcode, readonly Form[]>();

export function formsOf(opcode: Opcode): readonly Form[] {
  const forms = parsedForms.get(opcode) ?? isa[opcode].map(parseForm);
  parsedForms.set(opcode, forms);
  return forms;
}

const namesResult = (operand = ""): boolean => /^[dp]\b/.test(operand);

/** In every form, the first operand is a result. */
export const hasResult = (opcode: Opcode): boolean => formsOf(opcode).every(({ operands }) => namesResult(operands[0]));

function parseForm(text: string): Form {
  const [mnemonic, ...operands] = text.split(/,? /);
  const slots = mnemonic.split(".").slice(1);
  return {
    slots: slots.map((slot) => ({ choices: slot.replace(/[{}?]/g, "").split(","), isOptional: slot.endsWith("?") })),
    operands,
  };
}

/** Types fill the slots in order, which makes `cvt.f32.s32` differ from `cvt.s32.f32`. */
function fits({ slots }: Form, types: readonly string[], modifiers: readonly string[]): boolean {
  const unused = [...modifiers];
  let typesUsed = 0;
  for (const { choices, isOptional } of slots) {
    if (isScalarType(choices[0])) {
      if (!choices.includes(types[typesUsed++])) return false;
      continue;
    }
    const position = unused.findIndex((modifier) => choices.includes(modifier));
    if (position >= 0) unused.splice(position, 1);
    else if (!isOptional) return false;
  }
  return typesUsed === types.length && unused.length === 0;
}

const coordinateCounts = { "1d": 1, "2d": 2, "3d": 3, a1d: 2, a2d: 3, cube: 3, acube: 4 };

function resolveType(written: string, types: readonly ScalarType[], count = 1): ScalarType {
  if (written === "wide") return `${types[0][0]}${bitsOf(types[0]) * 2}` as ScalarType;
  if (written === "part") return `b${bitsOf(types[0]) / count}` as ScalarType;
  return isScalarType(written) ? written : (types[Number(written) - 1] ?? "b32");
}

function resolveOperand(text: string, types: readonly ScalarType[], modifiers: readonly string[]): OperandRule {
  const name = /\w+/.exec(text)?.[0] ?? "";
  const shape = text[0] === "[" ? "address" : text[0] === "<" ? "image" : /^labels?$/.test(text) ? text : "value";
  const repeat = /\*(\w)/.exec(text)?.[1];
  const width = repeat === "n" ? modifiers.find((modifier) => /^[vx]\d$/.test(modifier))?.[1] : repeat;
  const geometry = Object.entries(coordinateCounts).find(([key]) => modifiers.includes(key));
  const count = shape === "image" ? (geometry?.[1] ?? 0) : width === undefined ? undefined : Number(width);
  return {
    name,
    shape: shape as OperandRule["shape"],
    type: resolveType(/:(\w+)/.exec(text)?.[1] ?? (name === "p" ? "pred" : "1"), types, count),
    count,
    isResult: namesResult(name),
    isConstant: text.includes("#"),
    isOptional: text.includes("?"),
    mayBeWider: text.includes("+"),
    maySelect: text.includes("~"),
    mayPair: text.includes("|"),
  };
}

const MAX_CACHED_MNEMONICS = 4096;
const mnemonics = new Map<string, Mnemonic>();

/** Undefined when no form of the table has this spelling. */
export function matchMnemonic(text: string): Mnemonic | undefined {
  const cached = mnemonics.get(text);
  if (cached) return cached;
  const [opcode, ...suffixes] = text.split(".").map((part) => part.replace(/^(shared|param)::(cta|entry|func)$/, "$1"));
  if (!isOpcode(opcode)) return undefined;
  const types = suffixes.filter(isScalarType);
  const modifiers = suffixes.filter((suffix) => !isScalarType(suffix));
  const signatures = formsOf(opcode)
    .filter((form) => fits(form, types, modifiers))
    .map((form) => form.operands.map((operand) => resolveOperand(operand, types, modifiers)));
  if (signatures.length === 0) return undefined;
  const mnemonic = { opcode, types, modifiers, space: modifiers.find(isStateSpace), signatures };
  if (mnemonics.size >= MAX_CACHED_MNEMONICS) mnemonics.clear();
  // The text is a slice of its module, which the cache would keep alive; joining makes a copy.
  mnemonics.set([...text].join(""), mnemonic);
  return mnemonic;
}
