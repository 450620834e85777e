/** The layout of `f64_cells`, a thread's private memory in interpreted code. A cell is two words. */
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";

interface Cells {
  readonly first: number;
  readonly count: number;
}

/** Cell 0 is for a step's constant. */
export const RUN_CELLS: Cells = { first: 1, count: 23 };
/** Values on their way from one case to another. */
export const KEPT_CELLS: Cells = { first: 24, count: 24 };
/** The constants of the case that is running, where cases share their code. */
export const CASE_CELLS: Cells = { first: 48, count: 16 };

export const fitsCell = (type: Type): boolean => type !== "u32x4" && type !== "u32x8";

export function put(b: Builder, cell: number, value: Value): void {
  const bits = value.type === "bool" ? b.select(value, 1, 0) : b.asBits(value);
  b.call("f64_put", cell, bits.type === "u64" ? bits : b.pack(bits, 0));
}

export function get(b: Builder, cell: number, type: Type): Value {
  const bits = b.call("f64_get", cell);
  if (type === "u64") return bits;
  return type === "bool" ? b.ne(b.lo(bits), 0) : type === "f32" ? b.asFloat(b.lo(bits)) : b.lo(bits);
}
