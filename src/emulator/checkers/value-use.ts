/** What becomes of a value that is read, as far as the text of its function shows. */
import type { Instruction, Operand } from "../../ptx/ast.ts";
import { registersIn } from "../../ptx/liveness.ts";
import { sourcesOf } from "../machine/register-use.ts";
import type { Op } from "../machine/state.ts";

/**
 * `ignored`: nothing uses it, or it is only put back around a bit-field. `copied`: it only moves between parameters
 * and what may be local memory, as a struct does with its padding and its unset members.
 */
export type ValueUse = "ignored" | "copied" | "used";

const isSameAddress = (a: Operand, b: Operand): boolean =>
  a.kind === "address" && b.kind === "address" && a.base === b.base && a.offset === b.offset;

const isMasking = ({ opcode }: Instruction): boolean => opcode === "and" || opcode === "bfi";

export function useOf({ statement: read, owner }: Op): ValueUse {
  if (read.kind !== "instruction") return "used";
  // An exchange is a common way to initialise.
  if (read.opcode !== "ld") return read.modifiers.includes("exch") ? "ignored" : "used";
  const carriers = new Set(read.operands.slice(0, 1).flatMap(registersIn));
  const stores: Instruction[] = [];
  let isMasked = false;
  for (const register of carriers) {
    for (const user of owner.body?.statements ?? []) {
      if (!sourcesOf(user).includes(register)) continue;
      if (user.kind !== "instruction") return "used";
      const firsts = user.operands.slice(0, 1).flatMap(registersIn);
      if (user.opcode === "st" && !firsts.includes(register)) stores.push(user);
      else if (isMasking(user) || /^(?:or|mov|cvt|prmt)$/.test(user.opcode))
        for (const result of firsts) carriers.add(result);
      else return "used";
      isMasked ||= isMasking(user);
    }
  }
  if (stores.every(({ operands }) => isMasked && isSameAddress(operands[0], read.operands[1]))) return "ignored";
  return stores.some(({ space }) => space === "global" || space === "shared") ? "used" : "copied";
}
