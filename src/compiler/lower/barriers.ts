/** Barriers. The IR knows only the whole block's and the warp's; the others are built from counters. */
import type { Instruction, Operand } from "../../ptx/ast.ts";
import { reachFrom } from "../../ptx/reach.ts";
import { alignUp } from "../../ptx/types.ts";
import { BARRIERS, type Compilation } from "../compilation.ts";
import type { Input } from "../ir/builder.ts";
import { type Access, FULL_MASK, type Value } from "../ir/ir.ts";
import type { KernelLowering, LowerInternal } from "./kernel-lowering.ts";
import { electLeader } from "./warps.ts";

const isBlockBarrier = ({ opcode, modifiers }: Instruction): boolean =>
  (opcode === "bar" || opcode === "barrier") && !modifiers.includes("warp");

function partsOf({ operands, modifiers }: Instruction): { id: Operand; count: Operand | undefined } {
  const [id, count] = modifiers.includes("red") ? operands.slice(1, -1) : operands;
  return { id, count };
}

const countedCache = new WeakMap<Compilation, readonly Operand[]>();

/** The ids of the barriers that some instruction uses with only part of the block. */
function countedBarriers(compilation: Compilation): readonly Operand[] {
  const cached = countedCache.get(compilation);
  if (cached) return cached;
  const ids = [...reachFrom(compilation.module, compilation.entry).functions]
    .flatMap((fn) => fn.body?.statements ?? [])
    .flatMap((statement) => {
      if (statement.kind !== "instruction" || !isBlockBarrier(statement)) return [];
      const { id, count } = partsOf(statement);
      const isWhole = !count || (count.kind === "immediate" && count.bits >= compilation.threads);
      return isWhole && !statement.modifiers.includes("arrive") ? [] : [id];
    });
  countedCache.set(compilation, ids);
  return ids;
}

function counterAccess({ compilation }: KernelLowering): Access {
  return { space: "shared", bytes: 4, order: "ordered", regions: [compilation.regions.counters] };
}

/**
 * As on the hardware, a warp arrives as a whole and counts for 32. A counter holds the barrier's generation in its high
 * half, and the threads that have arrived in its low half.
 */
function countedBarrier(context: KernelLowering, id: Value, count: Input, waits: boolean): void {
  const { b } = context;
  const access = counterAccess(context);
  const address = b.shl(id, 2);
  const leader = electLeader(context, { kind: "immediate", bits: BigInt(FULL_MASK) });
  b.when(b.eq(leader, context.lane()), () => {
    const old = b.atomic({ ...access, kind: "add" }, address, 32);
    const arrived = b.and(old, 0xffff);
    b.when(b.eq(b.add(b.binary("urem", arrived, count), 32), count), () => {
      b.atomic({ ...access, kind: "add" }, address, b.sub(0x10000, count));
    });
    if (!waits) return;
    const generation = b.add(b.shr(old, 16), b.binary("udiv", arrived, count));
    b.loop((breakIf) => breakIf(b.slt(0, b.shl(b.sub(b.shr(b.load(access, address), 16), generation), 16))));
  });
  b.perform("warpSync", b.u32(FULL_MASK));
}

export const lowerBarrier: LowerInternal = (context, instruction) => {
  const { b, compilation } = context;
  const { operands, modifiers } = instruction;
  if (modifiers.includes("warp")) {
    b.perform("warpSync", context.read(operands[0], "b32"));
    return;
  }
  const parts = partsOf(instruction);
  const id = b.and(context.read(parts.id, "u32"), BARRIERS - 1);
  const mayBeSame = (other: Operand): boolean =>
    other.kind !== "immediate" || parts.id.kind !== "immediate" || other.bits === parts.id.bits;
  const isCounted = countedBarriers(compilation).some(mayBeSame);
  const count = parts.count ? context.read(parts.count, "u32") : alignUp(compilation.threads, 32);
  const meet = (): void =>
    isCounted ? countedBarrier(context, id, count, !modifiers.includes("arrive")) : b.perform("barrier");
  if (!modifiers.includes("red")) {
    meet();
    return;
  }

  // The tally is never reset: its growth between two meetings is the count.
  const access = { ...counterAccess(context), neverAwaited: true };
  const tally = b.shl(b.add(id, BARRIERS), 2);
  const predicate = context.read(operands[operands.length - 1], "pred");
  const before = b.load(access, tally);
  meet();
  b.when(modifiers.includes("and") ? b.not(predicate) : predicate, () =>
    b.atomic({ ...access, kind: "add" }, tally, 1),
  );
  meet();
  const votes = b.sub(b.load(access, tally), before);
  if (modifiers.includes("popc")) context.write(operands[0], votes, "u32");
  else context.write(operands[0], modifiers.includes("and") ? b.eq(votes, 0) : b.ne(votes, 0), "pred");
};
