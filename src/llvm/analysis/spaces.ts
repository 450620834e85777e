/** Which state space each generic pointer is sure to be in, so that its accesses need not ask at run time. */
import type { StateSpace } from "../../ptx/types.ts";
import { type Block, constantOf, type Instruction, type Local, type Operation, type Value } from "../ir.ts";
import { atInstruction, USE_NVCC, unsupported } from "../refusal.ts";
import type { Type } from "../types.ts";

export type Space = StateSpace | "generic";

/** Whether a space is a small part of the generic one, with addresses that start at zero. */
export const isWindow = (space: Space): boolean => space !== "generic" && space !== "global";

const numberedSpaces: Readonly<Record<number, Space>> = {
  0: "generic",
  1: "global",
  3: "shared",
  4: "const",
  5: "local",
};

export const numberedSpace = (number: number): Space =>
  numberedSpaces[number] ?? unsupported(`address space ${number} is not supported`, USE_NVCC);

export const declaredSpace = (type: Type): Space => numberedSpace(type.kind === "pointer" ? type.addressSpace : 0);

/** Undefined while no path to a value has been seen. */
type Guess = Space | undefined;

const join = (a: Guess, b: Guess): Guess => (a === undefined || a === b ? b : b === undefined ? a : "generic");

export interface SpaceSeeds {
  readonly arguments: ReadonlyMap<Local, Space>;
  /** The pointers that a launch passes inside a struct are global, like those that it passes alone. */
  readonly isKernel: boolean;
  spaceOfGlobal(name: string): Space;
}

export function inferSpaces(blocks: readonly Block[], seeds: SpaceSeeds): (pointer: Value) => Space {
  const guesses = new Map<Local, Guess>(seeds.arguments);

  const guess = (value: Value): Guess => {
    if (value.type.name !== "ptr") return declaredSpace(value.type);
    if (value.kind === "local") return value.definition || guesses.has(value) ? guesses.get(value) : "generic";
    if (value.kind === "global") return seeds.spaceOfGlobal(value.name);
    if (value.kind === "expression") return transfer(value.operation);
    // Null is the same number as a global address, but in no other space.
    return value.kind === "undefined" ? undefined : "global";
  };

  const transfer = ({ opcode, operands }: Operation): Guess => {
    switch (opcode) {
      case "alloca":
        return "local";
      case "getelementptr":
        // An offset from null is how the optimiser turns an integer into a pointer.
        return constantOf(operands[0]) === 0n ? "generic" : guess(operands[0]);
      case "addrspacecast":
        return guess(operands[0]);
      case "select":
        return join(guess(operands[1]), guess(operands[2]));
      case "phi":
        return operands.map(guess).reduce(join);
      case "load":
        return guess(operands[0]) && (seeds.isKernel && guess(operands[0]) === "param" ? "global" : "generic");
      default:
        return "generic";
    }
  };

  const definitions = blocks.flatMap(({ instructions }) =>
    instructions.filter((each): each is Instruction & { result: Local } => each.result?.type.name === "ptr"),
  );
  for (let changed = true; changed; ) {
    changed = false;
    for (const definition of definitions) {
      const earlier = guesses.get(definition.result);
      const joined = join(
        earlier,
        atInstruction(definition, () => transfer(definition)),
      );
      changed ||= joined !== earlier;
      guesses.set(definition.result, joined);
    }
  }
  return (pointer) => guess(pointer) ?? "generic";
}
