import type { Operand, Register } from "../ast.ts";
import { brief } from "../diagnostics.ts";
import type { Mnemonic, OperandRule } from "../isa/forms.ts";
import { bitsOf, type ScalarType, scalarTypes } from "../types.ts";
import { bitsAs } from "./constants.ts";
import type { RawOperand } from "./operands.ts";

/** An operand that fits its rule, or the rest of a sentence that says why it does not. */
type Outcome = Operand | string;

const isComplaint = (outcome: Outcome): outcome is string => typeof outcome === "string";

type ScalarRule = Pick<OperandRule, "type" | "isResult" | "isConstant" | "mayBeWider" | "maySelect">;

export const plainRule = (type: ScalarType, isResult: boolean): ScalarRule => ({
  type,
  isResult,
  isConstant: false,
  mayBeWider: false,
  maySelect: false,
});

function misfit({ name, type }: Register, rule: ScalarRule): string | undefined {
  const has = bitsOf(type);
  const needs = bitsOf(rule.type);
  if (has === needs || (has > needs && needs > 1 && rule.mayBeWider)) return undefined;
  return `must be .${rule.type}, but ${brief(name)} is .${type}`;
}

export function conformScalar(raw: RawOperand, rule: ScalarRule): Outcome {
  if (rule.isConstant && raw.kind !== "constant") return "must be a constant";
  if (raw.kind === "register") {
    if (raw.negated && (rule.isResult || rule.type !== "pred")) return 'cannot take "!"';
    return misfit(raw.register, rule) ?? raw;
  }
  if (raw.kind === "selection")
    return rule.maySelect ? (misfit(raw.register, rule) ?? raw) : "cannot take a selector or sign";
  if (raw.kind === "vector" && raw.elements.length === 1) return conformScalar(raw.elements[0], rule);
  if (rule.isResult) return raw.kind === "sink" ? raw : "must be a register";
  if (raw.kind === "sum") return conformScalar({ kind: "register", register: raw.result, negated: false }, rule);
  if (raw.kind === "constant") {
    const bits = bitsAs(raw.constant, rule.type);
    return bits === undefined ? `must be .${rule.type}, which this constant is not` : { kind: "immediate", bits };
  }
  const isInteger = !/float|predicate/.test(scalarTypes[rule.type].kind);
  if (isInteger && (raw.kind === "special" || raw.kind === "symbol" || raw.kind === "function")) return raw;
  return `must be a .${rule.type} value`;
}

function conformAll(raws: readonly RawOperand[], ruleAt: (index: number) => ScalarRule): Operand[] | string {
  const outcomes = raws.map((raw, index) => conformScalar(raw, ruleAt(index)));
  return outcomes.find(isComplaint) ?? (outcomes as Operand[]);
}

const elementsOf = (raw: RawOperand): readonly RawOperand[] => (raw.kind === "vector" ? raw.elements : [raw]);

function conformImage(raw: RawOperand, rule: OperandRule, { modifiers }: Mnemonic): Outcome {
  const needed = rule.count ?? 0;
  if (needed === 0) {
    if (raw.kind !== "address" || raw.base?.kind !== "register" || raw.offset !== 0n) return "must be [handle]";
    const handle: Operand = { kind: "register", register: raw.base, negated: false };
    return misfit(raw.base, plainRule("b64", false)) ?? { kind: "image", handle, coordinates: [] };
  }
  if (raw.kind !== "image" || raw.parts.length !== 2) return "must be [handle, coordinates]";
  const handle = conformScalar(raw.parts[0], plainRule("b64", false));
  if (typeof handle === "string") return handle;
  const written = elementsOf(raw.parts[1]);
  if (written.length < needed || written.length > 4) return `must have ${needed} coordinates`;
  const isLayered = modifiers.some((modifier) => /^a(?:\dd|cube)$/.test(modifier));
  const coordinates = conformAll(written, (index) =>
    plainRule(index >= needed ? "b32" : isLayered && index === 0 ? "u32" : rule.type, false),
  );
  return typeof coordinates === "string" ? coordinates : { kind: "image", handle, coordinates };
}

function conformAddress(raw: RawOperand, rule: OperandRule, mnemonic: Mnemonic): Outcome {
  if (raw.kind === "symbol") {
    return conformAddress({ kind: "address", base: raw.variable, offset: BigInt(raw.offset) }, rule, mnemonic);
  }
  if (raw.kind !== "address") return "must be an address in brackets";
  const { base } = raw;
  if (base?.kind === "register" && bitsOf(base.type) !== 32 && bitsOf(base.type) !== 64) {
    return `must be a 32- or 64-bit address, but ${brief(base.name)} is .${base.type}`;
  }
  const expected = rule.name === "from" ? "global" : mnemonic.space;
  if (base?.kind === "variable" && expected && base.space !== expected) {
    return `must be in .${expected} memory, but ${brief(base.name)} is .${base.space}`;
  }
  return raw;
}

function conformValue(raw: RawOperand, rule: OperandRule, mnemonic: Mnemonic): Outcome {
  if (raw.kind === "pair" && rule.mayPair) {
    const first = conformValue(raw.first, rule, mnemonic);
    const second = conformScalar(raw.second, plainRule("pred", true));
    return typeof first === "string" ? first : typeof second === "string" ? second : { kind: "pair", first, second };
  }
  if (rule.count === undefined) {
    const scalar = conformScalar(raw, rule);
    const keepsBraces = raw.kind === "vector" && (mnemonic.opcode === "suld" || mnemonic.opcode === "sust");
    return keepsBraces && typeof scalar !== "string" ? { kind: "vector", elements: [scalar] } : scalar;
  }
  const written = elementsOf(raw);
  if (written.length !== rule.count) return `must be a vector of ${rule.count}`;
  const elements = conformAll(written, () => rule);
  return typeof elements === "string" ? elements : { kind: "vector", elements };
}

function conformOperand(raw: RawOperand, rule: OperandRule, mnemonic: Mnemonic): Outcome {
  switch (rule.shape) {
    case "value":
      return conformValue(raw, rule, mnemonic);
    case "address":
      return conformAddress(raw, rule, mnemonic);
    case "image":
      return conformImage(raw, rule, mnemonic);
    default:
      return raw.kind === "label" || raw.kind === "labels" ? raw : "must name a .branchtargets list";
  }
}

const requiredOperands = (rules: readonly OperandRule[]): number =>
  rules.at(-1)?.isOptional ? rules.length - 1 : rules.length;

/** The operands as the first fitting form types them, or why no form fits. */
export function conformOperands(raws: readonly RawOperand[], mnemonic: Mnemonic): Operand[] | string {
  let complaint: string | undefined;
  for (const rules of mnemonic.signatures) {
    if (raws.length > rules.length || raws.length < requiredOperands(rules)) continue;
    const outcomes = raws.map((raw, index) => conformOperand(raw, rules[index], mnemonic));
    const wrong = outcomes.findIndex(isComplaint);
    if (wrong < 0) return outcomes as Operand[];
    complaint ??= `operand ${wrong + 1} ${outcomes[wrong]}`;
  }
  if (complaint) return complaint;
  const counts = new Set(mnemonic.signatures.flatMap((rules) => [requiredOperands(rules), rules.length]));
  return `it takes ${[...counts].sort().join(" or ")} operands, not ${raws.length}`;
}
