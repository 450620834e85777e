import type { Call, Value } from "../ir.ts";
import type { Part } from "../lower/code.ts";
import { floatOperand } from "../lower/floats.ts";
import type { FunctionLowering } from "../lower/function-lowering.ts";
import { fromNative, nativeWidth, resultTypes, toNative } from "../lower/native-operands.ts";
import { bracketed, spaceSuffix } from "../lower/transfers.ts";
import { invalid } from "../refusal.ts";
import { matrixTemplate } from "./matrices.ts";
import { effectRules, pureRules } from "./nvvm-table.ts";

const rules = [...pureRules, ...effectRules].map(([pattern, template], index) => ({
  pattern: new RegExp(`^${pattern}(?:\\.[pi]\\d+)*$`),
  template,
  isPure: index < pureRules.length,
}));

function findInstruction(name: string): { text: string; isPure: boolean } | undefined {
  for (const { pattern, template, isPure } of rules) {
    const groups = pattern.exec(name)?.map((group) => group ?? "");
    if (!groups) continue;
    if (typeof template !== "string") return { text: template(...groups.slice(1)), isPure };
    return { text: template.replace(/\$(\d)/g, (_, number) => groups[number]), isPure };
  }
  return undefined;
}

function operandText(t: FunctionLowering, value: Value, isInVector: boolean): string {
  const width = nativeWidth(value.type);
  const part = toNative(t, value, width);
  if (width === 1 || isInVector) return t.code.inRegister(width, part);
  return value.type.kind === "float" && width > 16 ? floatOperand(t.code, value.type.format, part) : String(part);
}

/** Undefined for a name that no rule has. */
export function lowerNvvm(t: FunctionLowering, call: Call, name: string): Part[] | undefined {
  const { code } = t;
  const { operands } = call;
  const types = resultTypes(call.type);
  const matrix = matrixTemplate(name, operands.length);
  const instruction = matrix ? { text: matrix, isPure: false } : findInstruction(name);
  if (!instruction) return undefined;
  const results = types.map((type) => code.register(nativeWidth(type)));
  const hasVectors = instruction.text.includes("{");
  const argument = (index: string): Value => operands[Number(index)] ?? invalid("an intrinsic has too few arguments");
  const text = instruction.text.replace(/<(@?)(\d+|[d*])>|\.space/g, (_, isAddress, key) => {
    if (!key) return spaceSuffix(t.address(argument("0")).space);
    if (key === "d") return results.join(hasVectors ? ", " : "|");
    if (key === "*") return operands.map((operand) => operandText(t, operand, hasVectors)).join(", ");
    return isAddress ? bracketed(code, t.address(argument(key))) : operandText(t, argument(key), hasVectors);
  });
  code.write(`\t${text.trim()};`, instruction.isPure ? results : undefined);
  return types.flatMap((type, index) => fromNative(code, results[index], nativeWidth(type), type));
}
