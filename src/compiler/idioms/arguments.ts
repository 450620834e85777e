import type { Builder } from "../ir/builder.ts";
import type { Value } from "../ir/ir.ts";
import { narrowFromWord } from "../ir/slots.ts";
import type { ArgumentLayout } from "../plan.ts";

/** A load from the argument block as the words that the shader is given, unless it lies outside the block. */
export function readArgument(b: Builder, layout: ArgumentLayout, offset: number, bytes: number): Value | undefined {
  if (offset < 0 || offset + bytes > layout.bytes) return undefined;
  const words = Array.from({ length: Math.ceil(bytes / 4) }, (_, index) => b.argument((offset & ~3) + 4 * index));
  return narrowFromWord(b, b.join(words), b.u32(offset), bytes);
}
