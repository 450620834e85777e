import { brief } from "../../ptx/diagnostics.ts";
import { type Block, type IrFunction, type Local, successorsOf, type Value } from "../ir.ts";
import { atInstruction, invalid } from "../refusal.ts";

const isTerminator = (opcode: string): boolean => /^(?:br|switch|ret|unreachable)$/.test(opcode);

function reversePostorder(blocks: readonly Block[]): Block[] {
  const positions = new Map(blocks.map((block, index) => [block, index]));
  // The successor that is visited last comes first, which keeps most of the order that the source has.
  const visit = (block: Block): [Block, Block[]] => [
    block,
    [...successorsOf(block)].sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0)),
  ];
  const finished: Block[] = [];
  const seen = new Set([blocks[0]]);
  for (const path = [visit(blocks[0])]; path.length > 0; ) {
    const [block, waiting] = path[path.length - 1];
    const next = waiting.pop();
    if (!next) {
      finished.push(block);
      path.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      path.push(visit(next));
    }
  }
  return finished.reverse();
}

/**
 * The blocks that can be reached, in an order in which only a phi uses a value before its definition. Everything after
 * this follows definitions with no fear of a cycle.
 */
export function orderBlocks(fn: IrFunction): Block[] {
  const blocks = reversePostorder(fn.blocks);
  const defined = new Set<Local>(fn.arguments);
  const check = (value: Value): void => {
    if (value.kind === "local" && !defined.has(value)) invalid(`%${brief(value.name)} is used before it is defined`);
    if (value.kind === "expression") value.operation.operands.forEach(check);
  };
  for (const { name, instructions } of blocks) {
    for (const instruction of instructions) {
      const { opcode, operands, result } = instruction;
      // Its successors and its result are unknown, and the lowering stops at it.
      if (opcode === "unsupported") return [{ name, instructions: [instruction] }];
      if (isTerminator(opcode) !== (instruction === instructions.at(-1))) {
        invalid(`the block ${brief(name)} must have one terminator, at its end`);
      }
      if (opcode !== "phi") atInstruction(instruction, () => operands.forEach(check));
      if (result) defined.add(result);
    }
  }
  return blocks;
}
