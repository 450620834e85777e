import type { Span } from "../ptx/diagnostics.ts";
import type { Instruction, MetadataNode } from "./ir.ts";

/** What cannot be lowered. It gets its place on the way out. */
export class Refusal extends Error {
  readonly code: "unsupported-ir" | "invalid-ir";
  readonly notes: readonly string[];
  /** In the IR, and in the source as debug information gives it. */
  place?: { readonly span: Span; readonly location: MetadataNode | undefined };

  constructor(code: Refusal["code"], message: string, notes: readonly string[]) {
    super(message);
    this.code = code;
    this.notes = notes;
  }
}

/** For valid IR that Warploom has no PTX for. */
export function unsupported(message: string, remedy: string): never {
  throw new Refusal("unsupported-ir", message, [remedy]);
}

/** For IR that LLVM's verifier would reject. */
export function invalid(message: string): never {
  throw new Refusal("invalid-ir", `invalid LLVM IR: ${message}`, []);
}

/** Gives a refusal that passes through here a place, unless it has a closer one. */
export function locating<T>(span: Span, location: MetadataNode | undefined, lower: () => T): T {
  try {
    return lower();
  } catch (thrown) {
    if (thrown instanceof Refusal)
      thrown.place = { span: thrown.place?.span ?? span, location: thrown.place?.location ?? location };
    throw thrown;
  }
}

export const atInstruction = <T>({ span, attachments }: Instruction, examine: () => T): T =>
  locating(span, attachments.get("dbg"), examine);

export const USE_NVCC = "compile this file to PTX with nvcc";
