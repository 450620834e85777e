import type { Instruction } from "../../ptx/ast.ts";
import { bytesOf, isSigned, type ScalarType } from "../../ptx/types.ts";
import type { AtomicKind } from "../ir/ir.ts";
import type { KernelLowering, LowerInternal } from "./kernel-lowering.ts";
import { elementsOf } from "./lowering.ts";
import { withFences } from "./movement.ts";

const plainKinds: Record<string, AtomicKind> = {
  and: "and",
  or: "or",
  xor: "xor",
  exch: "exchange",
  cas: "compareExchange",
  inc: "increment",
  dec: "decrement",
};

const floatSums: Partial<Record<ScalarType, AtomicKind>> = {
  f16: "floatAdd",
  f32: "floatAdd",
  f64: "floatAdd",
  bf16: "bfloatAdd",
  f16x2: "halfPairAdd",
  bf16x2: "bfloatPairAdd",
};

function kindOf(context: KernelLowering, { modifiers, types: [type] }: Instruction): AtomicKind {
  if (modifiers.includes("add")) return floatSums[type] ?? "add";
  const extreme = modifiers.find((modifier) => modifier === "min" || modifier === "max");
  if (type === "b128" || (extreme && floatSums[type])) {
    context.unsupported(`this .${type} atomic exists only on Hopper`, "compile with -arch=sm_80");
  }
  if (extreme) return `${isSigned(type) ? "s" : "u"}${extreme}`;
  return plainKinds[modifiers.find((modifier) => modifier in plainKinds) ?? ""];
}

/** `atom` and `red`. A vector is atomic only element by element. */
export const lowerAtomic: LowerInternal = (context, instruction) => {
  const { b } = context;
  const [type] = instruction.types;
  const result = instruction.opcode === "red" ? undefined : instruction.operands[0];
  const [location, ...sources] = instruction.operands.slice(result ? 1 : 0);
  const { space, address } = context.address(instruction, location);
  const access = { space, bytes: bytesOf(type), kind: kindOf(context, instruction) };
  const operands = sources
    .slice(0, access.kind === "compareExchange" ? 2 : 1)
    .map((source) => elementsOf(source).map((element) => b.asBits(context.read(element, type))));
  withFences(context, instruction, () =>
    operands[0].forEach((_, index) => {
      const old = b.atomic(access, b.add(address, index * access.bytes), ...operands.map((operand) => operand[index]));
      if (result) context.write(elementsOf(result)[index] ?? result, old, type);
    }),
  );
};
