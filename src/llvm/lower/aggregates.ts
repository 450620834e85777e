/** Instructions that only choose among the parts of values. */
import type { MemberAccess, Operation } from "../ir.ts";
import { leavesOf, memberType, type Type } from "../types.ts";
import { type Bits, constant, knownValue, select, selectPart } from "./bits.ts";
import type { Part } from "./code.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { compare } from "./integers.ts";

export function lowerMemberAccess(t: FunctionLowering, { opcode, operands, indices }: MemberAccess): Part[] {
  const whole = t.parts(operands[0]);
  let [type, first] = [operands[0].type, 0];
  for (const index of indices) {
    const member = memberType(type, index) as Type;
    if (type.kind !== "struct") first += index * leavesOf(member).length;
    else for (const field of type.fields?.slice(0, index) ?? []) first += leavesOf(field).length;
    type = member;
  }
  const end = first + leavesOf(type).length;
  if (opcode === "extractvalue") return whole.slice(first, end);
  return [...whole.slice(0, first), ...t.parts(operands[1]), ...whole.slice(end)];
}

function isLane(t: FunctionLowering, index: Bits, lane: number): Part {
  const known = knownValue(index);
  if (known !== undefined) return BigInt(known === BigInt(lane));
  return lane < 2 ** index.bits ? compare(t.code, "eq", index, constant(index.bits, lane)) : 0n;
}

export function lowerLaneAccess(t: FunctionLowering, { opcode, operands }: Operation): readonly Part[] {
  const { code } = t;
  const lanes = t.lanes(operands[0]);
  if (opcode === "shufflevector") {
    const both = [...lanes, ...t.lanes(operands[1])];
    return t.lanes(operands[2]).flatMap((index) => (both[Number(knownValue(index))] ?? both[0]).parts);
  }
  const index = t.scalar(operands.at(-1));
  if (opcode === "extractelement") {
    return lanes.reduce((chosen, lane, at) => select(code, isLane(t, index, at), lane, chosen)).parts;
  }
  const inserted = t.scalar(operands[1]);
  return lanes.flatMap((lane, at) => select(code, isLane(t, index, at), inserted, lane).parts);
}

/** `read` gives the parts of a choice. */
export function lowerSelect(
  t: FunctionLowering,
  { type, operands: [condition, ...choices] }: Operation,
  read: (choice: Operation["operands"][number]) => readonly Part[],
): Part[] {
  if (condition.type.kind === "vector") {
    return t.eachLane([...choices, condition], (a, b, { parts }) => select(t.code, parts[0], a, b));
  }
  const [holds] = t.scalar(condition).parts;
  const [a, b] = choices.map(read);
  return leavesOf(type).map(({ bits }, index) => selectPart(t.code, bits, holds, a[index], b[index]));
}
