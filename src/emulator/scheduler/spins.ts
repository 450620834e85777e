/** Tells a wait that can never end from a long one: only the first comes back to the same state. */

import type { Register, Statement } from "../../ptx/ast.ts";
import { registersIn } from "../../ptx/liveness.ts";
import { bitsOf } from "../../ptx/types.ts";
import type { BasicBlock } from "../machine/flow.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import type { GlobalMemory } from "../machine/memory.ts";
import type { Block, Frame, Path, Routine, Warp } from "../machine/state.ts";

const FIRST_SPAN = 16;

/** Brent's cycle detection, over digests of the paths and of the registers that can affect what they do. */
export class SpinDetector {
  /** The code that has run in this span of looks. */
  readonly #visited = new Map<BasicBlock, Routine>();
  /** The words of each routine's bank that matter to that code, until more has run. */
  #relevant: Map<Routine, number[]> | undefined;
  #remembered: number | undefined;
  #memoryAtRepeat: number | undefined;
  /** The lanes that have run since the state was last seen. */
  readonly #lanesRun = new Map<Warp, number>();
  #looks = 0;
  #span = FIRST_SPAN;

  constructor(private readonly memory: GlobalMemory) {}

  visit(warp: Warp, { frame: { routine }, pc, mask }: Path): void {
    this.#lanesRun.set(warp, (this.#lanesRun.get(warp) ?? 0) | mask);
    const { basicBlock } = routine.ops[pc];
    if (this.#visited.has(basicBlock)) return;
    this.#visited.set(basicBlock, routine);
    this.#relevant = this.#remembered = undefined;
  }

  /** Whether every thread that can run has, and all are where they were before. */
  repeats(blocks: readonly Block[]): boolean {
    if (++this.#looks > this.#span) {
      this.#span *= 2;
      this.#visited.clear();
      this.#relevant = this.#remembered = undefined;
      return false;
    }
    const digest = this.#digestThreads(blocks);
    if (this.#remembered === undefined) {
      this.#remembered = digest;
      this.#memoryAtRepeat = undefined;
      this.#lanesRun.clear();
      return false;
    }
    const allRan = (warp: Warp): boolean =>
      warp.paths.every(({ wait, mask }) => wait || (mask & ~(this.#lanesRun.get(warp) ?? 0)) === 0);
    if (digest !== this.#remembered || !blocks.every(({ warps }) => warps.every(allRan))) return false;
    this.#lanesRun.clear();
    return this.#memoryRepeats(blocks);
  }

  #statementsOf(routine: Routine): Statement[] {
    return [...this.#visited].flatMap(([{ first, last }, owner]) =>
      owner === routine ? routine.ops.slice(first, last + 1).map(({ statement }) => statement) : [],
    );
  }

  #digestThreads(blocks: readonly Block[]): number {
    const routines = new Set(this.#visited.values());
    this.#relevant ??= new Map([...routines].map((each) => [each, relevantWords(each, this.#statementsOf(each))]));
    const digest = new Digest();
    for (const warp of blocks.flatMap((block) => block.warps)) {
      for (const { pc, mask, frame } of warp.paths) {
        digest.add(Math.imul(pc + 1, mask | 1) ^ mask);
        for (let call: Frame = frame; call.caller; call = call.caller.frame) {
          digest.add(call.caller.pc);
          call.saved?.forEach(digest.add);
        }
      }
      for (const stack of warp.stacks) stack?.words.forEach(digest.add);
      for (const [{ index }, words] of this.#relevant) {
        const bank = warp.banks[index];
        if (bank) for (const word of words) digest.add(bank.words[word]);
      }
    }
    return digest.value;
  }

  /** A loop may keep its state in memory. That can be large, so it is looked at only when all else is the same. */
  #memoryRepeats(blocks: readonly Block[]): boolean {
    const statements = [...new Set(this.#visited.values())].flatMap((routine) => this.#statementsOf(routine));
    if (!statements.some((each) => each.kind === "instruction" && /^(?:st|atom)$/.test(each.opcode))) return true;
    const digest = new Digest();
    for (const { words } of [...blocks.map(({ shared }) => shared), ...this.memory.regions.values()])
      words.forEach(digest.add);
    const previous = this.#memoryAtRepeat;
    this.#memoryAtRepeat = digest.value;
    return previous === digest.value;
  }
}

class Digest {
  #low = 0;
  #high = 0;

  readonly add = (word: number): void => {
    this.#low = Math.imul(this.#low ^ (this.#low >>> 15) ^ word, 0x9e3779b1);
    this.#high = Math.imul((this.#high ^ (this.#high >>> 13)) + word, 0x85ebca6b);
  };

  get value(): number {
    return (this.#high >>> 11) * 2 ** 32 + (this.#low >>> 0);
  }
}

/** These change nothing but their first operand. */
const COMPUTES = /^(?:add|sub|mul|mad|div|rem|min|max|shl|shr|and|or|xor|not|neg|mov|cvt|selp|setp)$/;

/** Leaves out the registers that only count tries or set the length of a sleep. */
function relevantWords({ columns, definition }: Routine, statements: readonly Statement[]): number[] {
  const relevant = new Set<Register>();
  const sourcesOf = new Map<Register, Register[]>();
  for (const statement of statements) {
    const guard = statement.guard ? [statement.guard.register] : [];
    const instruction = statement.kind === "instruction" ? statement : undefined;
    if (instruction?.opcode === "nanosleep") continue;
    if (statement.kind === "call" && statement.callee.kind === "register") relevant.add(statement.callee);
    const operands = statement.kind === "call" ? statement.arguments : (instruction?.operands ?? []);
    const [first = [], ...rest] = operands.map(registersIn);
    if (instruction && COMPUTES.test(instruction.opcode) && !instruction.modifiers.includes("cc")) {
      for (const result of first) sourcesOf.set(result, [...(sourcesOf.get(result) ?? []), ...guard, ...rest.flat()]);
    } else {
      for (const register of [...guard, ...first, ...rest.flat()]) relevant.add(register);
    }
  }
  for (const result of definition.results) if (result.kind === "register") relevant.add(result);
  for (const register of relevant) for (const source of sourcesOf.get(register) ?? []) relevant.add(source);
  return [...relevant].flatMap(({ index, type }) => {
    const length = type === "pred" ? 1 : Math.ceil(bitsOf(type) / 32) * WARP_SIZE;
    return Array.from({ length }, (_, word) => columns[index] + word);
  });
}
