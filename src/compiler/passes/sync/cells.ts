/** Words of a thread's state that stay mutable in WGSL. They start as zero. */
import type { Builder } from "../../ir/builder.ts";
import type { Value, Variable } from "../../ir/ir.ts";

export const cell = (name: string): Variable => ({ name, type: "u32" });

export const readCell = (b: Builder, variable: Variable): Value => b.emit("read", variable.type, [], variable);

export function writeCell(b: Builder, variable: Variable, value: Value | number): void {
  b.emit("write", "void", [b.value(value, variable.type)], variable);
}
