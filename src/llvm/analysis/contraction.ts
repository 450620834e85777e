/** Chooses the sums that become fused multiply-adds. As with nvcc, a product that has other uses is fused too. */
import type { Block, Instruction, Operation } from "../ir.ts";
import type { Users } from "./uses.ts";

export interface Fusion {
  readonly product: Operation;
  /** Which operand of the sum or difference is the product, or its negation. */
  readonly side: number;
  readonly isNegated: boolean;
}

export const allows = ({ flags }: Operation, flag: string): boolean => flags.includes(flag) || flags.includes("fast");

export function findFusions(blocks: readonly Block[], usersOf: Users): ReadonlyMap<Operation, Fusion> {
  const fusions = new Map<Operation, Fusion>();
  for (const { instructions } of blocks) {
    const inBlock = new Set<Instruction | undefined>(instructions);
    const fusionOn = (sum: Instruction, side: number): Fusion | [] => {
      const definitionOf = ({ operands }: Instruction, index: number): Instruction | undefined =>
        operands[index].kind === "local" ? operands[index].definition : undefined;
      const operand = definitionOf(sum, side);
      const isNegated = operand?.opcode === "fneg";
      const product = operand && isNegated ? definitionOf(operand, 0) : operand;
      const isFusable = product?.opcode === "fmul" && allows(product, "contract") && inBlock.has(product);
      return isFusable ? { product, side, isNegated } : [];
    };
    for (const sum of instructions) {
      if ((sum.opcode !== "fadd" && sum.opcode !== "fsub") || !allows(sum, "contract")) continue;
      const [first, second] = [0, 1].flatMap((side) => fusionOn(sum, side));
      // Of two products, the one with fewer uses is the likelier to need no multiplication of its own.
      const prefersSecond = second && usersOf(sum.operands[1]).length < usersOf(sum.operands[0]).length;
      if (first) fusions.set(sum, prefersSecond ? second : first);
    }
  }
  return fusions;
}
