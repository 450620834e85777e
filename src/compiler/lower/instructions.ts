/** The translation of every opcode. One that is neither here nor in `../extras.ts` fails type-checking. */
import type { Instruction, PtxModule, Statement } from "../../ptx/ast.ts";
import { InternalError } from "../../ptx/diagnostics.ts";
import type { Opcode } from "../../ptx/isa/table.ts";
import { bitsOf, isFloat } from "../../ptx/types.ts";
import type { Extras } from "../extras.ts";
import { lowerAtomic } from "./atomics.ts";
import { lowerBarrier } from "./barriers.ts";
import { lowerAlloca, lowerConvertAddress, lowerLoad, lowerMove, lowerSpaceTest, lowerStore } from "./movement.ts";
import { numberLowerings } from "./numbers/index.ts";
import type { LowerInternal } from "./translation.ts";
import { lowerActiveMask, lowerElection, lowerMatch, lowerReduction, lowerShuffle, lowerVote } from "./warps.ts";

/** Hints about caches and timing, which change no result. */
const ignore: LowerInternal = () => {};

const lowerFence: LowerInternal = ({ b }, { modifiers }) => {
  if (!modifiers.includes("proxy")) b.perform("fence");
};

const lowerTrap: LowerInternal = (context) => {
  const { layout, variant } = context.kernel;
  const lacksGridBarrier = !variant.cooperative && layout.hidden.some(({ role }) => role === "gridBarrier");
  context.fault("trap", `trap${lacksGridBarrier ? "; to synchronise the grid, launch with cooperative: true" : ""}`);
};

const everyday = {
  ...numberLowerings,
  mov: lowerMove,
  cvta: lowerConvertAddress,
  isspacep: lowerSpaceTest,
  ld: lowerLoad,
  ldu: lowerLoad,
  st: lowerStore,
  atom: lowerAtomic,
  red: lowerAtomic,
  membar: lowerFence,
  fence: lowerFence,
  bar: lowerBarrier,
  barrier: lowerBarrier,
  shfl: lowerShuffle,
  vote: lowerVote,
  match: lowerMatch,
  redux: lowerReduction,
  activemask: lowerActiveMask,
  elect: lowerElection,
  alloca: lowerAlloca,
  stacksave: (context, { operands }) => context.write(operands[0], context.b.get(context.stack.pointer), "u32"),
  stackrestore: (context, { operands }) => context.b.set(context.stack.pointer, context.read(operands[0], "u32")),
  trap: lowerTrap,
  createpolicy: (context, { operands }) => context.write(operands[0], context.b.u64(0), "b64"),
  prefetch: ignore,
  prefetchu: ignore,
  applypriority: ignore,
  discard: ignore,
  nanosleep: ignore,
  pmevent: ignore,
  brkpt: ignore,
} satisfies Partial<Record<Opcode, LowerInternal>>;

/** These end a block, which is the translator's own work. */
const jumps = ["bra", "brx", "ret", "exit"] as const;
type Jump = (typeof jumps)[number];
export const isJump = (opcode: Opcode): opcode is Jump => jumps.includes(opcode as Jump);

const isEveryday = (opcode: Opcode): opcode is keyof typeof everyday => opcode in everyday;

export type ExtraOpcode = Exclude<Opcode, Jump | keyof typeof everyday>;

/** A float goes to a 64-bit integer by way of `f64`. */
const usesDoubles = ({ opcode, types }: Instruction): boolean =>
  types.includes("f64") || (opcode === "cvt" && bitsOf(types[0]) === 64 && isFloat(types[1]));

const isExtra = (statement: Statement): boolean =>
  statement.kind === "instruction" &&
  (usesDoubles(statement) || !(isEveryday(statement.opcode) || isJump(statement.opcode)));

/** If not, every kernel of the module compiles without `extras`. */
export const needsExtras = (module: PtxModule): boolean =>
  [...module.functions.values()].some(({ body }) => !body || body.statements.some(isExtra));

export function loweringOf(opcode: Exclude<Opcode, Jump>, extras: Extras | undefined): LowerInternal {
  if (isEveryday(opcode)) return everyday[opcode];
  if (!extras) throw new InternalError(`${opcode} is being compiled without the compiler's extras`);
  return extras.lowerings[opcode];
}

/** Changes nothing but registers, so it may run whatever its guard says. */
export const onlyComputes = (opcode: Opcode): boolean =>
  opcode in numberLowerings || opcode === "mov" || opcode === "cvta";
