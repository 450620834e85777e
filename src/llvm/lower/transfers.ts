/** Loads and stores of any value, in the widest accesses that its alignment allows. */
import type { Space } from "../analysis/spaces.ts";
import { USE_NVCC, unsupported } from "../refusal.ts";
import { alignmentAfter, type Leaf } from "../types.ts";
import { regroup, resizePart } from "./bits.ts";
import { braces, type Code, type Part } from "./code.ts";
import { floatOperand } from "./floats.ts";

/** An address within a space. The base is a register or a variable's name. */
export interface Address {
  readonly space: Space;
  readonly base: string;
  readonly offset: bigint;
}

/** An address, and what is known of it. */
export interface Memory {
  readonly address: Address;
  readonly alignment: number;
  /** Such as `.volatile` or `.acquire.gpu`. */
  readonly order?: string;
}

export const shifted = (address: Address, bytes: bigint | number): Address => ({
  ...address,
  offset: BigInt.asIntN(64, address.offset + BigInt(bytes)),
});

export const spaceSuffix = (space: Space): string => (space === "generic" ? "" : `.${space}`);

/** The address as a number, still within its space. */
export function addressValue(code: Code, { base, offset }: Address): string {
  const register = base[0] === "%" ? base : code.compute(64, "mov.u64", base);
  return offset === 0n ? register : code.compute(64, "add.s64", register, offset);
}

export function bracketed(code: Code, address: Address): string {
  const { base, offset } = address;
  if (offset === 0n) return `[${base}]`;
  return BigInt.asIntN(32, offset) === offset ? `[${base}+${offset}]` : `[${addressValue(code, address)}]`;
}

/** A global address is a generic one as it is. */
export function convertSpace(code: Code, pointer: Part, from: Space, to: Space): Part {
  const isFlat = (space: Space): boolean => space === "generic" || space === "global";
  if (from === to) return pointer;
  const generic = isFlat(from) ? pointer : code.compute(64, `cvta.${from}.u64`, code.inRegister(64, pointer));
  return isFlat(to) ? generic : code.compute(64, `cvta.to.${to}.u64`, code.inRegister(64, generic));
}

/** One instruction's share: `count` elements of `bits` each. */
interface Chunk {
  readonly offset: number;
  readonly bits: number;
  readonly count: number;
  readonly isFloat: boolean;
}

const MAX_VECTOR_BYTES = 16;

const storedBits = ({ bits }: Leaf): number => 8 * Math.ceil(bits / 8);
const endOf = (leaf: Leaf): number => leaf.offset + storedBits(leaf) / 8;

/** Covers the leaves, and none of the padding between them. */
function planChunks(leaves: readonly Leaf[], alignment: number): Chunk[] {
  if (leaves.some(({ offset }) => !Number.isInteger(offset))) {
    unsupported("a vector of elements that are not whole bytes cannot be kept in memory", USE_NVCC);
  }
  const chunks: Chunk[] = [];
  for (let first = 0, offset = 0; first < leaves.length; ) {
    offset = Math.max(offset, leaves[first].offset);
    const most = Math.min(MAX_VECTOR_BYTES, alignmentAfter(alignment, offset));
    let last = first;
    while (endOf(leaves[last]) < offset + most && leaves[last + 1]?.offset === endOf(leaves[last])) last++;
    const bytes = 2 ** Math.floor(Math.log2(Math.min(most, endOf(leaves[last]) - offset)));
    const covered = leaves.slice(first, last + 1).filter((leaf) => leaf.offset < offset + bytes);
    const own = storedBits(covered[0]);
    const isUniform =
      covered.length <= 4 &&
      covered[0].offset === offset &&
      covered.every((leaf) => storedBits(leaf) * covered.length === 8 * bytes);
    const bits = isUniform ? own : Math.min(32, 8 * bytes);
    const isFloat = isUniform && bits >= 32 && covered.every((leaf) => leaf.isFloat);
    chunks.push({ offset, bits, count: (8 * bytes) / bits, isFloat });
    offset += bytes;
    while (first < leaves.length && endOf(leaves[first]) <= offset) first++;
  }
  return chunks;
}

const elementWidths = (chunks: readonly Chunk[]): number[] =>
  chunks.flatMap(({ bits, count }) => Array(count).fill(bits));

function mnemonicFor(opcode: string, { address, order = "" }: Memory, { bits, count, isFloat }: Chunk): string {
  // No other thread can write to the other spaces.
  const ordered = /generic|global|shared/.test(address.space) ? order : "";
  return `${opcode}${ordered}${spaceSuffix(address.space)}${count > 1 ? `.v${count}` : ""}.${isFloat ? "f" : "u"}${bits}`;
}

export function load(code: Code, memory: Memory, leaves: readonly Leaf[]): Part[] {
  const chunks = planChunks(leaves, memory.alignment);
  const elements = chunks.flatMap((chunk) => {
    const registers = Array.from({ length: chunk.count }, () => code.register(chunk.bits === 64 ? 64 : 32));
    const source = bracketed(code, shifted(memory.address, chunk.offset));
    if (memory.order) code.emit(mnemonicFor("ld", memory, chunk), braces(registers), source);
    else code.define(registers, mnemonicFor("ld", memory, chunk), source);
    return registers;
  });
  const stored = regroup(code, elements, elementWidths(chunks), leaves.map(storedBits));
  return leaves.map((leaf, index) => resizePart(code, stored[index], storedBits(leaf), leaf.bits));
}

export function store(code: Code, memory: Memory, leaves: readonly Leaf[], parts: readonly Part[]): void {
  const chunks = planChunks(leaves, memory.alignment);
  const stored = leaves.map((leaf, index) => resizePart(code, parts[index], leaf.bits, storedBits(leaf)));
  const elements = regroup(code, stored, leaves.map(storedBits), elementWidths(chunks));
  let next = 0;
  for (const chunk of chunks) {
    const values = elements
      .slice(next, next + chunk.count)
      .map((part) => (chunk.isFloat ? floatOperand(code, chunk.bits === 32 ? "f32" : "f64", part) : part));
    next += chunk.count;
    code.emit(mnemonicFor("st", memory, chunk), bracketed(code, shifted(memory.address, chunk.offset)), braces(values));
  }
}

/** Untyped memory, as leaves that need no shifting at this alignment. */
export function byteLeaves(bytes: number, alignment: number): Leaf[] {
  const leaves: Leaf[] = [];
  for (let offset = 0, unit = Math.min(alignment, 4); offset < bytes; offset += unit) {
    while (offset + unit > bytes) unit /= 2;
    leaves.push({ offset, bits: 8 * unit, isFloat: false });
  }
  return leaves;
}
