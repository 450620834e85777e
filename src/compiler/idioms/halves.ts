import type { Builder } from "../ir/builder.ts";
import type { Format } from "../ir/formats.ts";
import type { Value } from "../ir/ir.ts";

/** The `f32` bits of a half. */
export const widenHalf = (b: Builder, format: Format, half: Value): Value => b.emit("widenHalf", "u32", [half], format);

/** Rounds the `f32` bits of one or two numbers to halves in one word, the first one low. */
export const narrowHalves = (b: Builder, format: Format, singles: Value[], rounding: number): Value =>
  b.emit("narrowHalves", "u32", singles, { format, rounding });
