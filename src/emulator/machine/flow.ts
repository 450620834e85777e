import type { Label, Statement } from "../../ptx/ast.ts";

export interface BasicBlock {
  readonly first: number;
  last: number;
  readonly successors: BasicBlock[];
  readonly predecessors: BasicBlock[];
  /** Of a warp's diverged paths, the one in the block of least rank runs first. */
  rank: number;
  /** The rank of a path that has come back to this loop header: it waits for the rest of the iteration. */
  latchRank: number;
}

function targetsOf(statement: Statement): readonly Label[] {
  if (statement.kind !== "instruction") return [];
  return statement.operands.flatMap((operand) =>
    operand.kind === "label" ? [operand.label] : operand.kind === "labels" ? operand.labels : [],
  );
}

const leaves = (statement: Statement): boolean =>
  statement.kind === "instruction" && /^(?:bra|brx|ret|exit|trap)$/.test(statement.opcode);

/** The basic block of each statement, and of the implicit return after the last. */
export function findBasicBlocks(statements: readonly Statement[]): BasicBlock[] {
  const starts = new Set([0]);
  statements.forEach((statement, pc) => {
    if (leaves(statement)) starts.add(pc + 1);
    for (const { target } of targetsOf(statement)) starts.add(target);
  });
  const blockAt: BasicBlock[] = [];
  for (let pc = 0; pc <= statements.length; pc++) {
    blockAt[pc] = starts.has(pc)
      ? { first: pc, last: pc, successors: [], predecessors: [], rank: 0, latchRank: 0 }
      : blockAt[pc - 1];
    blockAt[pc].last = pc;
  }
  statements.forEach((statement, pc) => {
    if (!starts.has(pc + 1)) return;
    const targets = targetsOf(statement).map((label) => label.target);
    if (statement.guard || !leaves(statement)) targets.push(pc + 1);
    for (const target of targets) {
      blockAt[pc].successors.push(blockAt[target]);
      blockAt[target].predecessors.push(blockAt[pc]);
    }
  });
  rankBlocks(reversePostOrder(blockAt[0]));
  return blockAt;
}

function reversePostOrder(entry: BasicBlock): BasicBlock[] {
  const order: BasicBlock[] = [];
  const seen = new Set([entry]);
  const stack = [{ block: entry, next: 0 }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const block = top.block.successors[top.next++];
    if (!block) {
      order.push(top.block);
      stack.pop();
    } else if (!seen.has(block)) {
      seen.add(block);
      stack.push({ block, next: 0 });
    }
  }
  return order.reverse();
}

/**
 * Ranks blocks topologically, with each loop's blocks together and ahead of its exits. Always running the least rank
 * then reconverges a warp wherever its paths meet, as the hardware's convergence barriers do.
 */
function rankBlocks(order: readonly BasicBlock[]): void {
  const position = new Map(order.map((block, index) => [block, index]));
  const loops = [{ header: order[0], unranked: new Set(order) }];
  let rank = 0;
  for (let loop = loops.at(-1); loop; loop = loops.at(-1)) {
    const { unranked } = loop;
    for (const header of unranked) {
      const component = [header];
      unranked.delete(header);
      for (const block of component) {
        for (const predecessor of block.predecessors) if (unranked.delete(predecessor)) component.push(predecessor);
      }
      header.rank = header.latchRank = rank++;
      if (component.length === 1) continue;
      const body = component.slice(1).sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0));
      loops.push({ header, unranked: new Set(body) });
      break;
    }
    if (loop === loops.at(-1)) {
      loops.pop();
      if (loops.length > 0) loop.header.latchRank = rank++;
    }
  }
}
