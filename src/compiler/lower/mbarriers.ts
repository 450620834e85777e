/** An mbarrier's low word holds its phase in the top bit and the arrivals still due; its high word, a phase's count. */
import type { Instruction } from "../../ptx/ast.ts";
import type { Input } from "../ir/builder.ts";
import type { Value } from "../ir/ir.ts";
import type { KernelLowering, LowerInternal } from "./kernel-lowering.ts";

const PHASE = 0x80000000;
const access = { space: "shared", bytes: 4, order: "ordered" } as const;

function locate(context: KernelLowering, instruction: Instruction, operand: number): Value {
  return context.b.lo(context.address(instruction, instruction.operands[operand]).address);
}

function arrive({ b }: KernelLowering, address: Value, count: Input): Value {
  const old = b.atomic({ ...access, kind: "add" }, address, b.sub(0, count));
  b.when(b.eq(b.and(old, ~PHASE), count), () => {
    b.atomic({ ...access, kind: "add" }, address, b.add(b.load(access, b.add(address, 4)), PHASE));
  });
  return old;
}

/** `cp.async.mbarrier.arrive`. Copies are complete by now, so raising the count and arriving cancel out. */
export const lowerCopyArrival: LowerInternal = (context, instruction) => {
  if (instruction.modifiers.includes("noinc")) arrive(context, locate(context, instruction, 0), 1);
};

export const lowerMbarrier: LowerInternal = (context, instruction) => {
  const { b } = context;
  const { operands, modifiers } = instruction;
  const word = (index: number): Value => context.read(operands[index], "u32");
  const [action] = modifiers;
  if (action === "init") {
    b.store(access, locate(context, instruction, 0), word(1));
    b.store(access, b.add(locate(context, instruction, 0), 4), word(1));
  } else if (action === "pending_count") {
    context.write(operands[0], b.and(word(1), ~PHASE), "u32");
  } else if (action.endsWith("_wait")) {
    const awaited = modifiers.includes("parity") ? b.shl(word(2), 31) : word(2);
    context.write(operands[0], b.slt(b.xor(b.load(access, locate(context, instruction, 1)), awaited), 0), "pred");
  } else if (action.startsWith("arrive")) {
    const address = locate(context, instruction, 1);
    const count = operands[2] ? word(2) : 1;
    if (action === "arrive_drop") b.atomic({ ...access, kind: "add" }, b.add(address, 4), b.sub(0, count));
    context.write(operands[0], b.zext(arrive(context, address, count)), "b64");
  }
};
