/** A generated program is a tree of text, from which any statement can be dropped and leave it well defined. */
import type { Dim3 } from "../../src/ptx/types.ts";

export type Part = string | readonly Statement[];

export interface Statement {
  readonly parts: readonly Part[];
  /** A function that the statement calls. It is printed ahead of the kernel. */
  readonly definition?: readonly Part[];
  /** The statements that it holds could stand in its place. */
  readonly transparent?: boolean;
}

/** How often a kernel may use each feature. One use can rule out a fast form for all of it, so most have few. */
export const featureOdds = {
  global: 0.7,
  shared: 0.6,
  local: 0.4,
  narrow: 0.4,
  generic: 0.35,
  storedPointers: 0.15,
  pointerArithmetic: 0.25,
  atomics: 0.25,
  barriers: 0.6,
  warps: 0.5,
  partedWaits: 0.15,
  exits: 0.4,
  gotos: 0.4,
  calls: 0.3,
  recursion: 0.1,
  wide: 0.7,
  division: 0.15,
  doubles: 0.1,
  floats: 0.3,
  specialFloats: 0.2,
  locks: 0.2,
  signals: 0.15,
  assertions: 0.2,
} as const;

export type Features = Readonly<Record<keyof typeof featureOdds, boolean>>;

/** One kernel and one launch, in which block `i` runs program `i`. */
export interface Batch {
  readonly seed: number;
  readonly block: Dim3;
  readonly features: Features;
  /** The two arrays that threads write are halves of one allocation. */
  readonly aliased: boolean;
  readonly programs: readonly Statement[];
}

export const threadsOf = ({ block }: Pick<Batch, "block">): number => block[0] * block[1] * block[2];

/** The lines of some parts. The functions that they call are added to `definitions`, callees first. */
export function print(parts: readonly Part[], definitions: string[]): string[] {
  return parts.flatMap((part) => {
    if (typeof part === "string") return [part];
    return part.flatMap((statement) => {
      if (statement.definition) definitions.push(...print(statement.definition, definitions));
      return print(statement.parts, definitions);
    });
  });
}
