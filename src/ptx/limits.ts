import type { StateSpace } from "./types.ts";

const KiB = 1024;
const MiB = 1024 * KiB;

export interface Limit {
  readonly most: number;
  /** With `unit`, makes the message: "`what` is over the limit of `most` `unit`". */
  readonly what: string;
  readonly unit: string;
  readonly remedy: string;
}

const limit = (what: string, most: number, unit: string, remedy: string): Limit => ({ most, what, unit, remedy });

const ofModule = (most: number, unit: string): Limit =>
  limit("the module", most, unit, "compile its kernels separately, or without debug information");

const ofMemory = (what: string, most: number): Limit =>
  limit(`${what} memory`, most, "bytes", "pass large arrays as kernel arguments");

/** What one text may ask for. All lie above real use, and keep hostile text from exhausting time or memory. */
export const limits = {
  characters: ofModule(32 * MiB, "characters"),
  tokens: ofModule(8_000_000, "words and symbols"),
  names: ofModule(2_000_000, "uses of names"),
  /** Each `;`, `:`, `{` and `.loc` counts. */
  statements: ofModule(750_000, "statements, labels and blocks"),
  /** A range of scalar registers counts once, since only those that are used come to exist. */
  declarations: ofModule(200_000, "declarations"),
  mnemonics: ofModule(5000, "different mnemonics"),
  nesting: limit("nesting", 32, "levels", "flatten the blocks or the expression"),
  tokenLength: limit("a name, number or string", 64 * KiB, "characters", "shorten it"),
  registerRange: limit("this range", 16 * MiB, "registers", "declare only as many as the function uses"),
  alignment: limit("this alignment", 64 * KiB, "bytes", "align it less strictly"),
  initialisedMemory: ofMemory("initialised", 64 * MiB),
};

/** For the whole text in `global` and `const`, otherwise for each function. */
export const memoryLimits: Readonly<Record<StateSpace, Limit>> = {
  global: ofMemory(".global", 1024 * MiB),
  const: ofMemory(".const", MiB),
  shared: ofMemory(".shared", 16 * MiB),
  local: ofMemory(".local", 16 * MiB),
  param: ofMemory(".param", 16 * MiB),
};
