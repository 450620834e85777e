/** Comparison, classification and selection. */
import type { Instruction } from "../../../ptx/ast.ts";
import { isFloat, isSigned, type ScalarType } from "../../../ptx/types.ts";
import { trusts } from "../../idioms/emitter.ts";
import { areUnordered, compareBits, flush, magnitudeOf } from "../../idioms/float-bits.ts";
import { widenHalf } from "../../idioms/halves.ts";
import { joinHalves } from "../../idioms/integers.ts";
import { hide } from "../../idioms/singles.ts";
import type { Builder } from "../../ir/builder.ts";
import { F16, F32, F64, type Format, type Relation } from "../../ir/formats.ts";
import { numberOf, type Value } from "../../ir/ir.ts";
import { type Lower, type Lowering, resultsOf } from "../lowering.ts";
import { formatOf, lanesOf } from "./formats.ts";
import { chosen, has, sources, writeResult } from "./operands.ts";

type Test = readonly [relation: Relation, swapped?: boolean];

const relations: Readonly<Record<string, Test>> = {
  eq: ["eq"],
  ne: ["ne"],
  lt: ["lt"],
  le: ["le"],
  gt: ["lt", true],
  ge: ["le", true],
  lo: ["lt"],
  ls: ["le"],
  hi: ["lt", true],
  hs: ["le", true],
};

/** Each comparison that a NaN satisfies is the negation of one that it does not. */
const opposites: Readonly<Record<string, string>> = {
  equ: "ne",
  neu: "eq",
  ltu: "ge",
  leu: "gt",
  gtu: "le",
  geu: "lt",
};

function related(b: Builder, [test, swapped]: Test, x: Value, y: Value, kind: "s" | "u" | "f"): Value {
  const [first, second] = swapped ? [y, x] : [x, y];
  if (test === "lt" || test === "le") return b.binary(`${kind}${test}`, first, second, "bool");
  if (kind !== "f") return b[test](x, y);
  return test === "eq"
    ? b.binary("feq", x, y, "bool")
    : b.or(related(b, ["lt"], x, y, kind), related(b, ["lt"], y, x, kind));
}

export function compareIntegers(b: Builder, instruction: Instruction, x: Value, y: Value, signed: boolean): Value {
  return related(b, chosen(instruction, relations) ?? relations.eq, x, y, signed ? "s" : "u");
}

/** A quicker test than that of any bits, if there is one. Every `f16` is a normal `f32`. */
function compareHalves(context: Lowering, test: string, [x, y]: Value[]): Value | undefined {
  const { b } = context;
  const size = (numberOf(y) ?? 0) % Number(F16.sign);
  if (test === "eq" && size > 0 && size <= F16.infinity) return b.eq(x, y);
  if (!trusts(context, "halfConversions") || !trusts(context, "nanComparisons") || context.options.exact)
    return undefined;
  return compareFloats(
    context,
    F32,
    test,
    [x, y].map((half) => widenHalf(b, F16, half)),
    false,
  );
}

function compareFloats(context: Lowering, f: Format, test: string, operands: Value[], ftz: boolean): Value {
  const { b } = context;
  if (test in opposites) return b.not(compareFloats(context, f, opposites[test], operands, ftz));
  const unordered = (): Value => areUnordered(b, f, operands);
  if (!(test in relations)) return test === "nan" ? unordered() : b.not(unordered());
  if (f === F16 && !ftz) {
    const outcome = compareHalves(context, test, operands);
    if (outcome) return outcome;
  }
  if (f !== F32 || context.options.exact) {
    const [relation, swapped] = relations[test];
    const ordered = (swapped ? operands.toReversed() : operands).map((bits) => (ftz ? flush(b, f, bits) : bits));
    return f === F64 ? b.emit("compareDoubles", "bool", ordered, relation) : compareBits(b, f, relation, ordered);
  }
  const [x, y] = operands.map((bits) => b.asFloat(bits));
  // In sight of both operands, a compiler would turn a choice between them into `min` or `max`.
  if (trusts(context, "nanComparisons")) return related(b, relations[test], x, hide(b, y), "f");
  return b.and(related(b, relations[test], x, y, "f"), b.not(unordered()));
}

const combiners = { and: "and", or: "or", xor: "xor" } as const;

/** The outcome in each lane, and the function that combines one with the instruction's last operand. */
function compare(context: Lowering, instruction: Instruction, type: ScalarType): [Value[], (outcome: Value) => Value] {
  const { b } = context;
  const [x, y, other] = sources(context, instruction, [type, type, "pred"]);
  const op = chosen(instruction, combiners);
  const combine = (outcome: Value): Value => (op ? b.binary(op, outcome, other) : outcome);
  if (!isFloat(type)) return [[compareIntegers(b, instruction, x, y, isSigned(type))], combine];
  const test = instruction.modifiers.find((modifier) => modifier !== "ftz" && modifier !== op) ?? "eq";
  const [xs, ys] = [lanesOf(b, type, x), lanesOf(b, type, y)];
  const ftz = has(instruction, "ftz");
  return [xs.map((lane, at) => compareFloats(context, formatOf(type), test, [lane, ys[at]], ftz)), combine];
}

export const lowerSetp: Lower = (context, instruction) => {
  const [[first, second], combine] = compare(context, instruction, instruction.types[0]);
  const [result, other] = resultsOf(instruction.operands[0]);
  context.write(result, combine(first), "pred");
  if (other.kind !== "sink") context.write(other, combine(second ?? context.b.not(first)), "pred");
};

export const lowerSet: Lower = (context, instruction) => {
  const { b } = context;
  const [type, sourceType] = instruction.types;
  const [outcomes, combine] = compare(context, instruction, sourceType);
  const allOnes = outcomes.length === 2 ? 0xffff : -1;
  const [low, high] = outcomes.map((outcome) =>
    b.select(combine(outcome), isFloat(type) ? formatOf(type).one : allOnes, 0),
  );
  writeResult(context, instruction, high ? joinHalves(b, low, high) : low);
};

export const lowerSelp: Lower = (context, instruction) => {
  const [type] = instruction.types;
  const [x, y, condition] = sources(context, instruction, [type, type, "pred"]);
  writeResult(context, instruction, context.b.select(condition, x, y));
};

export const lowerSlct: Lower = (context, instruction) => {
  const { b } = context;
  const [type, testedType] = instruction.types;
  const [x, y, tested] = sources(context, instruction, [type, type, testedType]);
  const condition = isFloat(testedType)
    ? compareFloats(context, F32, "ge", [b.asBits(tested), b.u32(0)], has(instruction, "ftz"))
    : b.sle(0, tested);
  writeResult(context, instruction, b.select(condition, x, y));
};

export const lowerTestp: Lower = (context, instruction) => {
  const { b } = context;
  const f = formatOf(instruction.types[0]);
  const size = magnitudeOf(b, f, b.asBits(sources(context, instruction)[0]));
  const subnormal = (): Value => b.ult(b.sub(size, 1), f.leastNormal - 1n);
  const tests: Record<string, () => Value> = {
    finite: () => b.ult(size, f.infinity),
    infinite: () => b.eq(size, f.infinity),
    number: () => b.ule(size, f.infinity),
    notanumber: () => b.ult(f.infinity, size),
    // PTX counts zero as normal.
    normal: () => b.and(b.ult(size, f.infinity), b.not(subnormal())),
    subnormal,
  };
  writeResult(context, instruction, tests[instruction.modifiers[0]](), "pred");
};
