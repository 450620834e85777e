import type { AddressOperand, Call, Instruction, Operand, PtxModule } from "../../ptx/ast.ts";
import type { ScalarType } from "../../ptx/types.ts";
import type { Emitter } from "../idioms/emitter.ts";
import type { Access, Value } from "../ir/ir.ts";
import type { FaultKind, GeneralFormName } from "../plan.ts";

/** What the lowering of one statement may use. Its guard and its place are already taken care of. */
export interface Lowering extends Emitter {
  readonly module: PtxModule;

  /**
   * An operand as `type`: `bool` for `pred`, with any `!` applied; `f32` for `f32`; `u64` for 64-bit types; `u32x4`
   * for `b128`; otherwise a `u32`, sign-extended for `s8` and `s16` and zero-extended for other narrow types. A
   * `selection` gives its whole register, not negated.
   */
  read(operand: Operand, type: ScalarType): Value;

  /**
   * Takes a value of the type that `read` gives, though `f32` and `u32` serve for each other. Bits above a narrow
   * type's width are ignored; a wider register gets the result extended as `type` says. A sink takes anything.
   * Read every source before the first write.
   */
  write(operand: Operand, value: Value, type: ScalarType): void;

  /** The carry flag, a `bool`. */
  carry(): Value;
  setCarry(value: Value): void;

  /** An address operand of the instruction, ready for `b.load` and its kin. */
  address(instruction: Instruction, operand: Operand | AddressOperand): { space: Access["space"]; address: Value };

  /** The thread's lane in its warp. */
  lane(): Value;

  /** The `malloc` heap: its global address and its size in bytes. */
  heap(): { address: Value; bytes: Value };

  /** Reports a fault and ends the thread. What is built after it is unreachable, so it belongs in a `b.when`. */
  fault(kind: FaultKind, message: string): void;

  /** Tells the kernel's author that this statement needs a slow general form. */
  note(form: GeneralFormName, reason: string): void;

  /** Gives up on this statement. The kernel fails to compile, with every such place listed. */
  unsupported(cause: string, remedy: string): never;
}

export type Lower = (context: Lowering, instruction: Instruction) => void;

/** A function that the system supplies, such as `vprintf`. Arguments and result are `u32` or `u64` by their size. */
export type LowerExternal = (context: Lowering, args: Value[], call: Call) => Value | undefined;

export const elementsOf = (operand: Operand): readonly Operand[] =>
  operand.kind === "vector" ? operand.elements : [operand];

/** The two results of `d|p`; the second is a sink when there is only `d`. */
export const resultsOf = (operand: Operand): [Operand, Operand] =>
  operand.kind === "pair" ? [operand.first, operand.second] : [operand, { kind: "sink" }];
