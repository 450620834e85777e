import { operationOf, type Value } from "../ir.ts";
import type { Sum } from "./offsets.ts";

/** No access is wider. */
const MOST = 16n;
const MAX_DEPTH = 5;

const lowestBit = (bits: bigint): bigint => (bits | MOST) & -(bits | MOST);

/** A power of two that an integer is a multiple of. */
function factorOf(value: Value, depth = MAX_DEPTH): bigint {
  if (value.kind === "scalar") return lowestBit(value.bits);
  const { opcode = "", operands = [] } = operationOf(value) ?? {};
  if (depth === 0 || !/^(?:[sz]ext|trunc|add|sub|x?or|and|mul|shl)$/.test(opcode)) return 1n;
  const [a, b = a] = operands.map((operand) => factorOf(operand, depth - 1));
  if (opcode === "shl") return operands[1].kind === "scalar" ? lowestBit(a << (operands[1].bits & 63n)) : a;
  if (opcode === "mul") return lowestBit(a * b);
  return opcode === "and" && a > b ? a : opcode === "and" ? b : lowestBit(a | b);
}

/**
 * The alignment that an address has because of the variable that it is in. LLVM does not see it through the cast from
 * shared to generic memory, and gives each access only the alignment of its type.
 */
export function knownAlignment({ root, terms, constant }: Sum, alignmentOfGlobal: (name: string) => number): number {
  const operation = operationOf(root);
  const start =
    root.kind === "global" ? alignmentOfGlobal(root.name) : operation?.opcode === "alloca" ? operation.alignment : 1;
  const bits = terms.reduce((all, { index, scale }) => all | (scale * factorOf(index)), BigInt(start) | constant);
  return Number(lowestBit(bits));
}
