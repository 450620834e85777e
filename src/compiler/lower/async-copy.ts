import type { Instruction } from "../../ptx/ast.ts";
import { numberOf, type Value } from "../ir/ir.ts";
import type { KernelLowering } from "./kernel-lowering.ts";
import { lowerCopyArrival } from "./mbarriers.ts";

/** `cp.async`. Any wait completes all of the thread's copies, so there are no groups to commit. */
export function lowerAsyncCopy(context: KernelLowering, instruction: Instruction): void {
  const { operands, modifiers } = instruction;
  const { b } = context;
  if (["wait_group", "wait_all", "mbarrier"].some((wait) => modifiers.includes(wait))) b.perform("awaitCopies");
  if (modifiers.includes("mbarrier")) {
    lowerCopyArrival(context, instruction);
    return;
  }
  if (!modifiers.includes("shared")) return;
  const to = context.address({ space: "shared" }, operands[0]).address;
  const from = context.address({ space: "global" }, operands[1]).address;
  const bytes = numberOf(context.read(operands[2], "u32")) ?? 4;
  const limit = operands.length > (modifiers.includes("L2::cache_hint") ? 4 : 3) ? operands[3] : undefined;
  const isFlag = limit?.kind === "register" && limit.register.type === "pred";
  const valid = !limit
    ? b.u32(bytes)
    : isFlag
      ? b.select(context.read(limit, "pred"), 0, bytes)
      : context.read(limit, "u32");

  const data = b.variable("copied", b.join(Array.from({ length: bytes / 4 }, () => b.u32(0))));
  b.when(b.ne(valid, 0), () => b.set(data, b.load({ space: "global", bytes, asynchronous: true }, from)));
  const keep = (word: number): Value => {
    const partial = b.sub(b.shl(1, b.shl(b.and(valid, 3), 3)), 1);
    return b.select(b.ult(valid, 4 * word + 4), b.select(b.ult(valid, 4 * word), 0, partial), 0xffffffff);
  };
  const whole = b.get(data);
  const kept = b.join(Array.from({ length: bytes / 4 }, (_, word) => b.and(b.extract(whole, word), keep(word))));
  b.store({ space: "shared", bytes, asynchronous: true }, to, kept);
}
