import type { DebugInfo } from "../debug/debug-info.ts";
import type { LineTable } from "../debug/line-table.ts";
import type { Block, Instruction, IrFunction } from "../ir.ts";
import { locating } from "../refusal.ts";
import { lowerReturn, receiveArguments } from "./calls.ts";
import { ControlFlow } from "./control-flow.ts";
import { declareVariable } from "./declarations.ts";
import { FunctionLowering } from "./function-lowering.ts";
import { lowerMerged } from "./memory.ts";
import { lowerOperation } from "./operations.ts";
import { describeSignature } from "./signatures.ts";
import { linkageOf, nameOf, type Symbols } from "./symbols.ts";

const directives = {
  "nvvm.maxntid": ".maxntid",
  "nvvm.reqntid": ".reqntid",
  "nvvm.minctasm": ".minnctapersm",
  "nvvm.maxnreg": ".maxnreg",
  "nvvm.cluster_dim": ".reqnctapercluster",
};

export const prototypeOf = (fn: IrFunction, name = nameOf(fn), linkage = linkageOf(fn)): string =>
  `${linkage}${fn.isKernel ? ".entry" : ".func"} ${describeSignature(fn, name, fn.isKernel)}`;

function launchBounds({ attributes }: IrFunction): string[] {
  return Object.entries(directives).flatMap(([key, directive]) => {
    const numbers = attributes.get(key);
    return typeof numbers === "string" && /^[\d,]+$/.test(numbers) ? `${directive} ${numbers}` : [];
  });
}

function lowerInstruction(t: FunctionLowering, flow: ControlFlow, instruction: Instruction, position: number): void {
  const { opcode, operands, result } = instruction;
  const merged = t.merged.get(instruction);
  if (merged) {
    if (merged.anchor === instruction) lowerMerged(t, merged);
  } else if (instruction.opcode === "br" || instruction.opcode === "switch") {
    flow.lowerBranch(instruction, t.blocks[position], t.blocks[position + 1]);
  } else if (opcode === "ret") lowerReturn(t, operands[0]);
  else if (opcode === "unreachable") t.code.emit("trap");
  else {
    const lowered = opcode === "phi" ? flow.lowerPhi(instruction) : lowerOperation(t, instruction, result);
    if (result) t.define(result, lowered);
  }
}

export function lowerFunction(fn: IrFunction, symbols: Symbols, lineTable: LineTable, debugInfo: DebugInfo): string {
  const t = new FunctionLowering(fn, symbols, lowerOperation);
  const { code } = t;
  const flow = new ControlFlow(t);
  const scopes = debugInfo.describe(fn);
  code.location = fn.attachments.get("dbg");
  receiveArguments(t);
  t.blocks.forEach((block: Block, position) => {
    if (position > 0) code.place(flow.labelOf(block));
    for (const instruction of block.instructions) {
      if (scopes) for (const record of instruction.records) declareVariable(t, scopes, record);
      code.location = instruction.attachments.get("dbg") ?? code.location;
      locating(instruction.span, code.location, () => lowerInstruction(t, flow, instruction, position));
    }
  });
  const directivesFor = lineTable.follow();
  const body = code.finish((location) => [...(scopes?.moveTo(location) ?? []), ...directivesFor(location)]);
  return [prototypeOf(fn), ...launchBounds(fn), "{", body, ...(scopes?.leave() ?? []), "}"].join("\n");
}
