/** Branches, switches and phis. */
import { brief } from "../../ptx/diagnostics.ts";
import { type Block, constantOf, type Edges, type Instruction, type Local } from "../ir.ts";
import { invalid } from "../refusal.ts";
import { leavesOf } from "../types.ts";
import { type Bits, constant, resize, widthOf } from "./bits.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { binary, compare } from "./integers.ts";
import { partsFor } from "./operations.ts";

type Phi = Instruction & Edges & { readonly result: Local };

/** Signed, so that cases on both sides of zero are neighbours. */
interface Case {
  readonly value: bigint;
  readonly label: string;
}

/** Fewer cases than this are tested one by one. */
const MIN_TABLE_CASES = 4;
const MAX_TABLE_ENTRIES_PER_CASE = 4;

const isPhi = (instruction: Instruction): instruction is Phi => instruction.opcode === "phi" && !!instruction.result;

/**
 * A phi has two sets of registers. Every predecessor sets the first, whichever way it then branches, and the phi copies
 * them to the second. So no edge needs a block of its own, and phis that swap values do not overwrite each other.
 */
export class ControlFlow {
  private readonly t: FunctionLowering;
  private readonly labels: ReadonlyMap<Block, string>;
  private readonly phis = new Map<Block, readonly Phi[]>();
  private readonly incoming = new Map<Instruction, readonly string[]>();

  constructor(t: FunctionLowering) {
    this.t = t;
    this.labels = new Map(t.blocks.map((block) => [block, t.code.name("L")]));
    for (const block of t.blocks) this.phis.set(block, block.instructions.filter(isPhi));
  }

  labelOf(block: Block): string {
    return this.labels.get(block) ?? "";
  }

  lowerPhi(phi: Instruction): string[] {
    const registers = this.incomingOf(phi);
    return leavesOf(phi.type).map(({ bits }, index) => this.t.code.variable(widthOf(bits), registers[index]));
  }

  /** `next` is the block that is written after this one. */
  lowerBranch({ opcode, operands, blocks }: Edges, from: Block, next: Block | undefined): void {
    const { t } = this;
    const tested = operands.length > 0 ? t.scalar(operands[0]) : undefined;
    for (const target of new Set(blocks)) for (const phi of this.phis.get(target) ?? []) this.setIncoming(phi, from);
    if (tested && opcode === "switch") {
      this.lowerSwitch(tested, operands, blocks);
      return;
    }
    const [near, far] = !tested || blocks[0] === next ? blocks : [blocks[1], blocks[0]];
    if (tested) t.code.branch(this.labelOf(far), tested.parts[0], near !== blocks[0]);
    if (near !== next) t.code.jump(this.labelOf(near));
  }

  private incomingOf(phi: Instruction): readonly string[] {
    const registers =
      this.incoming.get(phi) ?? leavesOf(phi.type).map(({ bits }) => this.t.code.register(widthOf(bits)));
    this.incoming.set(phi, registers);
    return registers;
  }

  private setIncoming(phi: Phi, from: Block): void {
    const value = phi.operands[phi.blocks.indexOf(from)] ?? invalid(`a phi has no value for ${brief(from.name)}`);
    const parts = partsFor(this.t, phi.result, value);
    const leaves = leavesOf(phi.type);
    this.incomingOf(phi).forEach((register, index) => {
      this.t.code.assign(register, widthOf(leaves[index].bits), parts[index]);
    });
  }

  private lowerSwitch(tested: Bits, operands: Edges["operands"], blocks: readonly Block[]): void {
    const cases = operands.slice(1).map((operand, index) => ({
      value: BigInt.asIntN(tested.bits, constantOf(operand) ?? invalid("a case is not a constant")),
      label: this.labelOf(blocks[index + 1]),
    }));
    cases.sort((a, b) => Number(a.value - b.value));
    const isExhaustive = blocks[0].instructions[0].opcode === "unreachable";
    const otherwise = (isExhaustive && cases.pop()?.label) || this.labelOf(blocks[0]);
    this.dispatch(resize(this.t.code, tested, Math.max(tested.bits, 32), true), cases, otherwise);
  }

  /** A table where the cases are dense, and otherwise a binary search. */
  private dispatch(tested: Bits, cases: readonly Case[], otherwise: string): void {
    const { code } = this.t;
    const number = (value: bigint | number): Bits => constant(tested.bits, value);
    if (cases.length < MIN_TABLE_CASES) {
      for (const { value, label } of cases) code.branch(label, compare(code, "eq", tested, number(value)));
      code.jump(otherwise);
      return;
    }
    const lowest = cases[0].value;
    const entries = Number(cases[cases.length - 1].value - lowest) + 1;
    if (entries > MAX_TABLE_ENTRIES_PER_CASE * cases.length) {
      const middle = cases.length >> 1;
      const isLow = compare(code, "slt", tested, number(cases[middle].value));
      code.when(isLow, () => this.dispatch(tested, cases.slice(0, middle), otherwise));
      this.dispatch(tested, cases.slice(middle), otherwise);
      return;
    }
    const targets: string[] = Array(entries).fill(otherwise);
    for (const { value, label } of cases) targets[Number(value - lowest)] = label;
    const index = binary(code, "sub", tested, number(lowest));
    code.branch(otherwise, compare(code, "uge", index, number(entries)));
    const table = code.name("targets");
    code.emit(`${table}: .branchtargets`, targets.join(", "));
    code.emit("brx.idx", code.inRegister(32, resize(code, index, 32).parts[0]), table);
  }
}
