import type { Instruction, PtxFunction, Statement } from "../../ptx/ast.ts";
import { CompileError } from "../../ptx/diagnostics.ts";
import { findBasicBlocks } from "../machine/flow.ts";
import type { Executable, Op, Routine, Step } from "../machine/state.ts";
import { decodeCall } from "./calls.ts";
import { sequence } from "./columns.ts";
import { Decoder } from "./decoder.ts";
import { RoutineLayout } from "./layout.ts";
import { decoders } from "./table.ts";

/** Running past the last statement returns. It has an empty span, at that statement. */
function implicitReturn({ body, span }: PtxFunction): Instruction {
  const last = body?.statements.at(-1);
  const { end } = last?.span ?? span;
  const at = { ...(last?.span ?? span), start: end };
  return { kind: "instruction", opcode: "ret", types: [], modifiers: [], operands: [], span: at, source: last?.source };
}

export function decodeRoutine(executable: Executable, definition: PtxFunction, index: number): Routine {
  const layout = new RoutineLayout(definition, executable.linked.moduleLocals);
  const written = definition.body?.statements ?? [];
  const basicBlocks = findBasicBlocks(written);
  const decode = (statement: Statement): { step: Step; endsRun: boolean } => {
    if (statement.kind === "unsupported") throw new CompileError([statement.diagnostic]);
    layout.releaseTemporaries();
    const x = new Decoder(executable, layout, statement, definition.isKernel);
    const step = statement.kind === "call" ? decodeCall(x, statement) : decoders[statement.opcode](x);
    return { step: sequence([...x.before, step, ...x.after]), endsRun: x.endsRun };
  };
  const ops = [...written, implicitReturn(definition)].map((statement, pc): Op => {
    const { step, endsRun } = decode(statement);
    const { guard } = statement;
    const basicBlock = basicBlocks[pc];
    return {
      step,
      guard: guard ? layout.columns[guard.register.index] : -1,
      guardFlip: guard?.negated ? -1 : 0,
      endsRun: endsRun || pc === basicBlock.last,
      pc,
      basicBlock,
      statement,
      owner: definition,
    };
  });
  const { columns, frameColumn, registerWords, frameOffsets, parameterBytes, frameBytes, frameAlignment } = layout;
  const initialBank = layout.initialBank();
  return {
    index,
    definition,
    ops,
    columns,
    frameColumn,
    registerWords,
    initialBank,
    frameOffsets,
    parameterBytes,
    frameBytes,
    frameAlignment,
  };
}
