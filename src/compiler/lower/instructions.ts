/** The translation of every opcode. One that is missing here fails type-checking. */
import type { Opcode } from "../../ptx/isa/table.ts";
import { lowerAtomic } from "./atomics.ts";
import { lowerBarrier } from "./barriers.ts";
import { featureLowerings } from "./features/index.ts";
import { lowerCopyArrival, lowerMbarrier } from "./mbarriers.ts";
import {
  lowerAlloca,
  lowerAsyncCopy,
  lowerConvertAddress,
  lowerLoad,
  lowerMove,
  lowerSpaceTest,
  lowerStore,
} from "./movement.ts";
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

export const lowerings: Readonly<Record<Exclude<Opcode, "bra" | "brx" | "ret" | "exit">, LowerInternal>> = {
  ...numberLowerings,
  ...featureLowerings,
  mov: lowerMove,
  cvta: lowerConvertAddress,
  isspacep: lowerSpaceTest,
  ld: lowerLoad,
  ldu: lowerLoad,
  st: lowerStore,
  cp: (context, instruction) =>
    (instruction.modifiers.includes("mbarrier") ? lowerCopyArrival : lowerAsyncCopy)(context, instruction),
  atom: lowerAtomic,
  red: lowerAtomic,
  membar: lowerFence,
  fence: lowerFence,
  bar: lowerBarrier,
  barrier: lowerBarrier,
  mbarrier: lowerMbarrier,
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
};

/** Changes nothing but registers, so it may run whatever its guard says. */
export const onlyComputes = (opcode: Opcode): boolean =>
  opcode in numberLowerings || opcode === "mov" || opcode === "cvta";
