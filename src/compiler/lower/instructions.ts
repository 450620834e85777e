/** The lowering of every opcode, and of the functions that the system supplies. A missing opcode fails type-checking. */
import type { Opcode } from "../../ptx/isa/table.ts";
import { lowerAsyncCopy } from "./async-copy.ts";
import { lowerAtomic } from "./atomics.ts";
import { lowerBarrier } from "./barriers.ts";
import { lowerFree, lowerMalloc } from "./heap.ts";
import { lowerImageQuery, lowerSuld, lowerSust, lowerTex, lowerTld4 } from "./images.ts";
import type { LowerInternal } from "./kernel-lowering.ts";
import type { LowerExternal } from "./lowering.ts";
import { lowerLdmatrix, lowerMovmatrix, lowerStmatrix, lowerWmma } from "./matrices/moves.ts";
import { lowerProduct } from "./matrices/products.ts";
import { lowerMbarrier } from "./mbarriers.ts";
import { lowerAssertFail, lowerPrintf } from "./messages/messages.ts";
import {
  emitFence,
  lowerAlloca,
  lowerConvertAddress,
  lowerLoad,
  lowerMove,
  lowerSpaceTest,
  lowerStore,
} from "./movement.ts";
import { numberLowerings } from "./numbers/index.ts";
import { videoLowerings } from "./numbers/video.ts";
import { lowerActiveMask, lowerElection, lowerMatch, lowerReduction, lowerShuffle, lowerVote } from "./warps.ts";

/** Hints about caches and timing, which change no result. */
const ignore: LowerInternal = () => {};

const lowerFence: LowerInternal = ({ b }, { modifiers }) => {
  if (!modifiers.includes("proxy")) emitFence(b, modifiers);
};

const lowerTrap: LowerInternal = (context) => {
  const { layout, variant } = context.compilation;
  const lacksGridBarrier = !variant.cooperative && layout.hidden.some(({ role }) => role === "gridBarrier");
  context.fault("trap", `trap${lacksGridBarrier ? "; to synchronise the grid, launch with cooperative: true" : ""}`);
};

/** These end a block, which is the walk's own work. */
const jumps = ["bra", "brx", "ret", "exit"] as const;
type Jump = (typeof jumps)[number];
export const isJump = (opcode: Opcode): opcode is Jump => jumps.includes(opcode as Jump);

export const lowerings: Readonly<Record<Exclude<Opcode, Jump>, LowerInternal>> = {
  ...numberLowerings,
  ...videoLowerings,
  mov: lowerMove,
  cvta: lowerConvertAddress,
  isspacep: lowerSpaceTest,
  ld: lowerLoad,
  ldu: lowerLoad,
  st: lowerStore,
  atom: lowerAtomic,
  red: lowerAtomic,
  cp: lowerAsyncCopy,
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
  mma: lowerProduct,
  wmma: lowerWmma,
  ldmatrix: lowerLdmatrix,
  stmatrix: lowerStmatrix,
  movmatrix: lowerMovmatrix,
  tex: lowerTex,
  tld4: lowerTld4,
  txq: lowerImageQuery,
  suld: lowerSuld,
  sust: lowerSust,
  suq: lowerImageQuery,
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

export const externals: ReadonlyMap<string, LowerExternal> = new Map([
  ["vprintf", lowerPrintf],
  ["__assertfail", lowerAssertFail],
  ["malloc", lowerMalloc],
  ["free", lowerFree],
]);

/** Changes nothing but registers, so it may run whatever its guard says. */
export const onlyComputes = (opcode: Opcode): boolean =>
  opcode in numberLowerings || opcode === "mov" || opcode === "cvta";
