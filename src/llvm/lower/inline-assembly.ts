/** `asm` statements, whose text is PTX already. */
import { brief } from "../../ptx/diagnostics.ts";
import type { Call, InlineAssembly, Value } from "../ir.ts";
import { invalid, unsupported } from "../refusal.ts";
import { knownValue } from "./bits.ts";
import type { Part, Width } from "./code.ts";
import { floatOperand } from "./floats.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { fromNative, resultTypes, toNative } from "./native-operands.ts";

const registerWidths = new Map<string, Width>(
  Object.entries({ b: 1, c: 16, h: 16, r: 32, f: 32, l: 64, N: 64, d: 64 }),
);

function widthFor(constraint: string): Width {
  const width = registerWidths.get(constraint.replace(/^=?&?/, ""));
  return (
    width ??
    unsupported(`the asm constraint "${brief(constraint)}" is not supported`, 'use "h", "r", "l", "f", "d" or "n"')
  );
}

function immediate(t: FunctionLowering, value: Value): string {
  const scalar = t.scalar(value);
  const bits = knownValue(scalar);
  if (bits === undefined) {
    unsupported('the operand of the asm constraint "n" is not a constant', "pass it as a template argument");
  }
  if (value.type.kind === "float") return floatOperand(t.code, value.type.format, bits);
  return String(scalar.bits === 1 ? bits : BigInt.asIntN(scalar.bits, bits));
}

export function lowerInlineAssembly(
  t: FunctionLowering,
  call: Call,
  { template, constraints }: InlineAssembly,
): Part[] {
  const { code } = t;
  const listed = constraints.split(",").filter((constraint) => constraint !== "" && constraint[0] !== "~");
  const widths = listed.filter((constraint) => constraint[0] === "=").map(widthFor);
  const types = resultTypes(call.type);
  if (types.length !== widths.length || listed.length !== widths.length + call.operands.length) {
    invalid("the constraints of an asm statement do not match its operands");
  }
  const outputs = widths.map((width) => code.register(width));
  const inputs = call.operands.map((value, index) => {
    const constraint = listed[outputs.length + index];
    if (constraint === "n" || constraint === "i") return immediate(t, value);
    const tied = /^\d+$/.test(constraint) ? Number(constraint) : -1;
    const width = widths[tied] ?? widthFor(constraint);
    const part = toNative(t, value, width);
    // A copy, since careless statements write to their inputs.
    if (!outputs[tied]) return code.variable(width, part);
    code.assign(outputs[tied], width, part);
    return outputs[tied];
  });
  const operands = [...outputs, ...inputs];
  const unique = template.includes("{:uid}") ? code.name("").slice(1) : "";
  const text = template.replace(/\$(?:(\d+)|\{(\d*)(?::\w+)?\}|([$(|)]))/g, (_, plain, braced, escaped) => {
    if (escaped) return escaped === "(" ? "{" : escaped === ")" ? "}" : escaped;
    if (braced === "") return unique;
    return operands[Number(plain ?? braced)] ?? invalid("an asm statement names an operand that it lacks");
  });
  code.write(`\t${text.trim()}`);
  return outputs.flatMap((register, index) => fromNative(code, register, widths[index], types[index]));
}
