/** Chooses the lowering of each instruction or constant expression that is not control flow. */
import { brief } from "../../ptx/diagnostics.ts";
import { lowerIntrinsic } from "../intrinsics/index.ts";
import {
  type Call,
  castOpcodes,
  floatOpcodes,
  integerOpcodes,
  isOneOf,
  type Local,
  type Operation,
  type Value,
} from "../ir.ts";
import { invalid, unsupported } from "../refusal.ts";
import { formatOf } from "../types.ts";
import { lowerLaneAccess, lowerMemberAccess, lowerSelect } from "./aggregates.ts";
import { lowerCast, lowerComparison, lowerFloatArithmetic } from "./arithmetic.ts";
import { lowerAtomic } from "./atomics.ts";
import { lowerCall } from "./calls.ts";
import type { Part } from "./code.ts";
import type { FunctionLowering, Lowered } from "./function-lowering.ts";
import { lowerInlineAssembly } from "./inline-assembly.ts";
import { binary } from "./integers.ts";
import { lowerAccess, lowerAllocation, lowerElementPointer } from "./memory.ts";

/** The parts that `result` takes when it is set to `value`, as by a phi or a select. */
export const partsFor = (t: FunctionLowering, result: Local | undefined, value: Value): readonly Part[] =>
  result?.type.kind === "pointer" ? [t.pointer(value, t.spaceOf(result))] : t.parts(value);

function lowerAnyCall(t: FunctionLowering, call: Call): Lowered {
  const { callee } = call;
  if (callee.kind === "asm") return lowerInlineAssembly(t, call, callee);
  const isIntrinsic = callee.kind === "global" && callee.name.startsWith("llvm.");
  return isIntrinsic ? lowerIntrinsic(t, call, callee.name) : lowerCall(t, call, callee);
}

function refuseInstruction(name: string): never {
  if (/^(?:indirectbr|blockaddress|callbr)$/.test(name)) {
    unsupported("device code cannot jump to a computed label", "use a switch");
  }
  if (/^(?:invoke|landingpad|resume|catch|cleanup)/.test(name)) {
    unsupported("device code cannot throw or catch exceptions", "return a status instead");
  }
  return invalid(`unknown instruction ${brief(name)}`);
}

export function lowerOperation(t: FunctionLowering, operation: Operation, result?: Local): Lowered {
  const { opcode, operands, flags } = operation;
  if (isOneOf(integerOpcodes, opcode)) {
    return t.eachLane(operands, (a, b) => binary(t.code, opcode, a, b, flags.includes("nuw")));
  }
  if (isOneOf(floatOpcodes, opcode)) return lowerFloatArithmetic(t, operation, opcode);
  if (isOneOf(castOpcodes, opcode)) return lowerCast(t, operation, opcode);
  switch (operation.opcode) {
    case "fneg":
      return t.eachLane(operands, ({ parts }) => t.floats.negate(formatOf(operation.type), parts[0]));
    case "icmp":
    case "fcmp":
      return lowerComparison(t, operation);
    case "freeze":
      return partsFor(t, result, operands[0]);
    case "select":
      return lowerSelect(t, operation, (choice) => partsFor(t, result, choice));
    case "extractelement":
    case "insertelement":
    case "shufflevector":
      return lowerLaneAccess(t, operation);
    case "extractvalue":
    case "insertvalue":
      return lowerMemberAccess(t, operation);
    case "getelementptr":
      return lowerElementPointer(t, operation);
    case "alloca":
      return lowerAllocation(t, operation, result);
    case "load":
    case "store":
      return operation.ordering ? lowerAtomic(t, operation) : lowerAccess(t, operation);
    case "atomicrmw":
    case "cmpxchg":
    case "fence":
      return lowerAtomic(t, operation);
    case "call":
      return lowerAnyCall(t, operation);
    default:
      return refuseInstruction(operation.opcode === "unsupported" ? operation.name : opcode);
  }
}
