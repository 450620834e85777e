import type { Instruction } from "../../../ptx/ast.ts";
import { type ElementType, elementBits, type Shape } from "../../ir/fragments.ts";

export function shapeOf({ modifiers }: Instruction): Shape {
  const [m, n, k] = (/m(\d+)n(\d+)k(\d+)/.exec(modifiers.join()) ?? []).slice(1).map(Number);
  return { m, n, k };
}

/** The element types that are not types of registers, such as `s4`. */
export const narrowTypesOf = ({ modifiers }: Instruction): ElementType[] =>
  modifiers.filter((each): each is ElementType => each in elementBits);
