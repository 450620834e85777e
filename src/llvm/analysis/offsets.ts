/** Addresses as sums: a root pointer, scaled indices and a constant. */
import { brief } from "../../ptx/diagnostics.ts";
import { constantOf, type ElementPointer, type Operation, operationOf, type Value } from "../ir.ts";
import { invalid, USE_NVCC, unsupported } from "../refusal.ts";
import { laneType, layoutOf, memberOffset, memberType, type Type } from "../types.ts";
import { isWindow, type Space } from "./spaces.ts";

/** An integer, extended to 64 bits and multiplied. */
export interface Term {
  readonly index: Value;
  readonly isSigned: boolean;
  readonly scale: bigint;
}

export interface Offset {
  readonly terms: readonly Term[];
  readonly constant: bigint;
}

const MAX_DEPTH = 6;

/** Whether extending the result is the same as extending the operands. Nothing is extended from 64 bits. */
function commutesWithExtension({ type, flags }: Operation, isSigned: boolean): boolean {
  return laneType(type).bits === 64 || flags.includes(isSigned ? "nsw" : "nuw") || flags.includes("disjoint");
}

/**
 * Takes the constant out of `a[i + 1]` and `a[2 * i + 1]`, so that neighbours have the same terms. An index that `isSmall`
 * is the same signed or unsigned, and so is what it was before a small number was added, if that counts as signed.
 */
function split(given: Term, isSmall: boolean, depth = MAX_DEPTH): Offset {
  const { bits } = laneType(given.index.type);
  const isWord = isSmall && bits === 32;
  const term = isWord ? { ...given, isSigned: true } : given;
  const { index, isSigned, scale } = term;
  const extend = (number: bigint): bigint => (isSigned ? BigInt.asIntN(bits, number) : number);
  if (index.kind === "scalar") return { terms: [], constant: extend(index.bits) * scale };
  const whole = { terms: [term], constant: 0n };
  const operation = operationOf(index);
  if (!operation || depth === 0 || bits > 64) return whole;
  const { opcode, operands, flags } = operation;
  if (opcode === "zext" || (opcode === "sext" && (isSigned || bits === 64))) {
    const asSigned = (): Offset => split({ index: operands[0], isSigned: true, scale }, isSmall, depth - 1);
    if (opcode === "sext") return asSigned();
    const asUnsigned = split({ index: operands[0], isSigned: false, scale }, isSmall, depth - 1);
    const either = flags.includes("nneg") && asUnsigned.constant === 0n ? asSigned() : asUnsigned;
    return either.constant === 0n ? asUnsigned : either;
  }
  const step = constantOf(operands[1]);
  const isSum = opcode === "add" || (opcode === "or" && flags.includes("disjoint"));
  const isProduct = opcode === "mul" || (opcode === "shl" && step !== undefined && step < bits);
  if (step === undefined || !(isSum || isProduct)) return whole;
  const isNear = isSum && BigInt.asIntN(24, step) === extend(step);
  if (!commutesWithExtension(operation, isSigned) && !(isWord && isNear)) return whole;
  const factor = isSum ? 1n : opcode === "mul" ? extend(step) : 1n << step;
  const inner = { index: operands[0], isSigned, scale: scale * factor };
  const { terms, constant } = split(inner, isSmall && (isNear || !isSum), depth - 1);
  return { terms, constant: constant + (isSum ? extend(step) * scale : 0n) };
}

/** What a `getelementptr` adds to its pointer, in bytes. Indices are small if `space` is: anything but global memory. */
export function offsetOf({ pointee, operands }: ElementPointer, space: Space): Offset {
  if (operands.some(({ type }) => type.kind === "vector"))
    unsupported("vectors of addresses are not supported", USE_NVCC);
  const terms: Term[] = [];
  let constant = 0n;
  let type: Type = { kind: "array", name: "", length: 0, element: pointee };
  for (const index of operands.slice(1)) {
    if (type.kind === "array" || type.kind === "vector") {
      type = type.element;
      const part = split({ index, isSigned: true, scale: BigInt(layoutOf(type).bytes) }, isWindow(space));
      terms.push(...part.terms);
      constant += part.constant;
    } else {
      const field = Number(constantOf(index));
      const member: Type = memberType(type, field) ?? invalid(`${brief(type.name)} has no such field`);
      constant += BigInt(memberOffset(type, field));
      type = member;
    }
  }
  return { terms, constant: BigInt.asIntN(64, constant) };
}

export interface Sum extends Offset {
  readonly root: Value;
}

/** Past this many steps a pointer counts as a root, which keeps the time linear. */
const MAX_STEPS = 32;

export function sumOf(pointer: Value, space: Space = "generic"): Sum {
  const terms: Term[] = [];
  let [root, constant] = [pointer, 0n];
  for (let step = 0; step < MAX_STEPS; step++) {
    const operation = operationOf(root);
    if (operation?.opcode === "getelementptr") {
      const offset = offsetOf(operation, space);
      terms.push(...offset.terms);
      constant += offset.constant;
    } else if (operation?.opcode !== "addrspacecast") break;
    [root] = operation.operands;
  }
  return { root, terms, constant };
}
