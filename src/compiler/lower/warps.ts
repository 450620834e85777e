/** Shuffles, votes, matches and reductions, as collectives over the functions of shaders/warp.wgsl. */

import type { Operand } from "../../ptx/ast.ts";
import { bitsOf, isSigned } from "../../ptx/types.ts";
import { warpReduction } from "../ir/generated.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type Collective, FULL_MASK, numberOf, type Value } from "../ir/ir.ts";
import type { KernelLowering, LowerInternal } from "./kernel-lowering.ts";
import { resultsOf } from "./lowering.ts";

const members: Collective = { callee: intrinsics.warp_members, published: 0, needsMembers: true, sameForAll: true };
const ballot: Collective = {
  callee: intrinsics.warp_ballot,
  subgroupCallee: intrinsics.subgroup_ballot,
  published: 1,
  needsMembers: true,
  sameForAll: true,
};
const matchAny: Collective = { callee: intrinsics.warp_match, published: 1, needsMembers: true };

/** An instruction without `.sync` has no mask, and takes the lanes that happen to be together. */
function collect(context: KernelLowering, collective: Collective, mask: Operand | undefined, ...args: Value[]): Value {
  const lanes = mask ? context.read(mask, "b32") : FULL_MASK;
  return context.b.collective({ ...collective, opportunistic: !mask }, lanes, ...args);
}

/** The lowest of the lanes of `mask` that have not exited, once all of them are here. */
export function electLeader(context: KernelLowering, mask: Operand): Value {
  return context.b.call("countTrailingZeros", collect(context, members, mask));
}

export const lowerShuffle: LowerInternal = (context, { operands, modifiers }) => {
  const { b } = context;
  const [value, distance, control] = operands.slice(1, 4).map((operand) => context.read(operand, "b32"));
  const lane = context.lane();
  const offset = b.and(distance, 31);
  const segment = b.and(b.shr(control, 8), 31);
  const first = b.and(lane, segment);
  const bound = b.or(first, b.and(b.and(control, 31), b.not(segment)));
  const isIndexed = modifiers.includes("idx");
  const isUp = modifiers.includes("up");
  const wanted = isIndexed
    ? b.or(first, b.and(offset, b.not(segment)))
    : b.binary(isUp ? "sub" : modifiers.includes("down") ? "add" : "xor", lane, offset);
  const inRange = isUp ? b.sle(bound, wanted) : b.ule(wanted, bound);
  const source = b.select(inRange, wanted, lane);
  const shuffle = { callee: intrinsics.warp_shuffle, published: 1, sameForAll: numberOf(source) !== undefined };
  const [result, predicate] = resultsOf(operands[0]);
  context.write(result, collect(context, shuffle, operands[4], value, source), "b32");
  context.write(predicate, inRange, "pred");
};

export const lowerVote: LowerInternal = (context, { operands: [result, source, mask], modifiers, types: [type] }) => {
  const { b } = context;
  const predicate = context.read(source, "pred");
  const lanesWhere = (truth: Value): Value => collect(context, ballot, mask, b.select(truth, 1, 0));
  const none = (truth: Value): Value => b.eq(lanesWhere(truth), 0);
  const outcomes: Record<string, () => Value> = {
    ballot: () => lanesWhere(predicate),
    any: () => b.not(none(predicate)),
    all: () => none(b.not(predicate)),
    uni: () => b.or(none(predicate), none(b.not(predicate))),
  };
  context.write(result, outcomes[modifiers.find((modifier) => modifier in outcomes) ?? ""](), type);
};

export const lowerMatch: LowerInternal = (context, { operands: [results, source, mask], modifiers, types: [type] }) => {
  const { b } = context;
  const value = context.read(source, type);
  const matching = (word: number): Value => collect(context, matchAny, mask, b.extract(value, word));
  const equal = bitsOf(type) === 64 ? b.and(matching(0), matching(1)) : matching(0);
  const all = modifiers.includes("all") ? b.eq(equal, collect(context, members, mask)) : b.bool(true);
  const [result, predicate] = resultsOf(results);
  context.write(result, b.select(all, equal, 0), "b32");
  context.write(predicate, all, "pred");
};

const reductions = {
  add: { combine: intrinsics.combine_add, wholeWarp: intrinsics.subgroup_add },
  and: { combine: intrinsics.combine_and, wholeWarp: intrinsics.subgroup_and },
  or: { combine: intrinsics.combine_or, wholeWarp: intrinsics.subgroup_or },
  xor: { combine: intrinsics.combine_xor, wholeWarp: intrinsics.subgroup_xor },
  min: { combine: intrinsics.combine_umin, wholeWarp: intrinsics.subgroup_min },
  max: { combine: intrinsics.combine_umax, wholeWarp: intrinsics.subgroup_max },
};

export const lowerReduction: LowerInternal = (
  context,
  { operands: [result, source, mask], modifiers, types: [type] },
) => {
  const { b } = context;
  const operation = modifiers.find((modifier) => modifier !== "sync") as keyof typeof reductions;
  const isOrdered = operation === "min" || operation === "max";
  // Flipping the sign bit makes a signed order an unsigned one.
  const bias = isOrdered && isSigned(type) ? 0x80000000 : 0;
  const { combine, wholeWarp } = reductions[operation];
  const subgroupCallee = numberOf(context.read(mask, "b32")) === FULL_MASK ? wholeWarp : undefined;
  const reduction = {
    callee: warpReduction(combine),
    subgroupCallee,
    published: 1,
    needsMembers: true,
    sameForAll: true,
  };
  context.write(result, b.xor(collect(context, reduction, mask, b.xor(context.read(source, type), bias)), bias), type);
};

export const lowerActiveMask: LowerInternal = (context, { operands: [result] }) => {
  context.write(result, collect(context, members, undefined), "b32");
};

export const lowerElection: LowerInternal = (context, { operands: [results, mask] }) => {
  const leader = electLeader(context, mask);
  const [result, predicate] = resultsOf(results);
  context.write(result, leader, "u32");
  context.write(predicate, context.b.eq(leader, context.lane()), "pred");
};
