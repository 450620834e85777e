/** The parts of CUDA that are hardware or a system service there, and code here. */
import type { Opcode } from "../../../ptx/isa/table.ts";
import type { Lower, LowerExternal } from "../lowering.ts";
import { lowerFree, lowerMalloc } from "./heap.ts";
import { lowerImageQuery, lowerSuld, lowerSust, lowerTex, lowerTld4 } from "./images.ts";
import { lowerLdmatrix, lowerMovmatrix, lowerStmatrix, lowerWmma } from "./matrix-moves.ts";
import { lowerAssertFail, lowerPrintf } from "./messages.ts";
import { lowerProduct } from "./products.ts";

export const featureLowerings = {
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
} satisfies Partial<Record<Opcode, Lower>>;

export const externalLowerings: ReadonlyMap<string, LowerExternal> = new Map([
  ["vprintf", lowerPrintf],
  ["__assertfail", lowerAssertFail],
  ["malloc", lowerMalloc],
  ["free", lowerFree],
]);
