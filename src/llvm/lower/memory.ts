/** Address arithmetic, allocas, and plain loads and stores. */
import type { Merged } from "../analysis/merge-accesses.ts";
import { offsetOf, type Term } from "../analysis/offsets.ts";
import {
  type Access,
  type Allocation,
  constantOf,
  type ElementPointer,
  type Instruction,
  type Local,
  type Value,
} from "../ir.ts";
import { layoutOf, leavesOf, type Type } from "../types.ts";
import { resize } from "./bits.ts";
import type { Part } from "./code.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { type Address, addressValue, load, type Memory, shifted, store } from "./transfers.ts";

function scaled(t: FunctionLowering, { index, isSigned, scale }: Term): Part {
  const { code } = t;
  const value = t.scalar(index);
  if (value.bits <= 32 && scale > 1n && scale < 2n ** 31n) {
    return code.compute(64, `mul.wide.${isSigned ? "s" : "u"}32`, resize(code, value, 32, isSigned).parts[0], scale);
  }
  const [wide] = resize(code, value, 64, isSigned).parts;
  return scale === 1n ? wide : code.compute(64, "mul.lo.s64", wide, BigInt.asIntN(64, scale));
}

export function lowerElementPointer(t: FunctionLowering, operation: ElementPointer): Address {
  let address = t.address(operation.operands[0]);
  const { terms, constant } = offsetOf(operation, address.space);
  for (const term of terms) {
    const start = addressValue(t.code, { ...address, offset: 0n });
    address = { ...address, base: t.code.compute(64, "add.s64", start, scaled(t, term)) };
  }
  return shifted(address, constant);
}

export function lowerAllocation(t: FunctionLowering, allocation: Allocation, result: Local | undefined): Address {
  const { code } = t;
  const { allocated, alignment, operands } = allocation;
  const { bytes } = layoutOf(allocated);
  const count = operands.length === 0 ? 1n : constantOf(operands[0]);
  if (count !== undefined && t.blocks[0].instructions.includes(allocation as Instruction)) {
    return { space: "local", base: code.local(bytes * Number(count), alignment, t.stemOf(result)), offset: 0n };
  }
  const size = operands.length === 0 ? bytes : scaled(t, { index: operands[0], isSigned: false, scale: BigInt(bytes) });
  const base = code.register(64);
  code.emit("alloca.u64", base, size, Math.max(alignment, 8));
  return { space: "local", base, offset: 0n };
}

export const memoryAt = (
  t: FunctionLowering,
  pointer: Value | undefined,
  alignment: number,
  isVolatile = false,
): Memory => ({
  address: t.address(pointer),
  alignment: Math.max(alignment, pointer ? t.alignmentOf(pointer) : 1),
  order: isVolatile ? ".volatile" : undefined,
});

export const accessedType = ({ opcode, type, operands }: Access): Type => (opcode === "load" ? type : operands[1].type);

export function lowerAccess(t: FunctionLowering, access: Access, order?: string): Part[] {
  const { operands, alignment, flags } = access;
  const plain = memoryAt(t, operands[0], alignment, flags.includes("volatile"));
  const memory = order ? { ...plain, order } : plain;
  const leaves = leavesOf(accessedType(access));
  if (access.opcode === "load") return load(t.code, memory, leaves);
  store(t.code, memory, leaves, t.parts(operands[1]));
  return [];
}

/** Makes the whole access, and defines the results of all its loads. */
export function lowerMerged(t: FunctionLowering, { anchor, members, alignment, unread }: Merged): void {
  const start = members.find(({ access }) => access === anchor)?.offset ?? 0;
  const memory = { address: shifted(t.address(anchor.operands[0]), -start), alignment };
  const leaves = members.flatMap(({ access, offset }) =>
    leavesOf(accessedType(access)).map((leaf) => ({ ...leaf, offset: offset + leaf.offset })),
  );
  if (anchor.opcode === "store") {
    const parts = members.flatMap(({ access }) => t.parts(access.operands[1]));
    store(t.code, memory, leaves, parts);
    return;
  }
  if (unread) leaves.push({ ...leaves[0], offset: alignment - unread, bits: 8 * unread });
  const parts = load(t.code, memory, leaves);
  for (const { access } of members) {
    const own = parts.splice(0, leavesOf(access.type).length);
    if (access.result) t.define(access.result, own);
  }
}
