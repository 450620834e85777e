import type { Call, Value } from "../ir.ts";
import type { FunctionLowering, Lowered } from "../lower/function-lowering.ts";
import { invalid } from "../refusal.ts";

export type Intrinsic = (t: FunctionLowering, call: Call) => Lowered;

/** By name, without `llvm.` and the overloaded types. */
export type IntrinsicTable = Readonly<Record<string, Intrinsic>>;

/** The first `count` arguments, which must have one type. */
export function alike({ operands }: Call, count: number): readonly Value[] {
  const first = operands.slice(0, count);
  const areAlike = first.length === count && first.every(({ type }) => type.name === first[0].type.name);
  return areAlike ? first : invalid("an intrinsic has the wrong arguments");
}
