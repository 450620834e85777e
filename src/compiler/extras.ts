/** The part of the compiler that few modules need. The runtime imports it only for those: see `needsExtras`. */
import float64 from "../../shaders/float64.wgsl?raw";
import heap from "../../shaders/heap.wgsl?raw";
import images from "../../shaders/images.wgsl?raw";
import log from "../../shaders/log.wgsl?raw";
import matrices from "../../shaders/matrices.wgsl?raw";
import { formatMessage } from "./log-message.ts";
import { lowerAsyncCopy } from "./lower/features/async-copy.ts";
import { lowerFree, lowerMalloc } from "./lower/features/heap.ts";
import { lowerImageQuery, lowerSuld, lowerSust, lowerTex, lowerTld4 } from "./lower/features/images.ts";
import { lowerLdmatrix, lowerMovmatrix, lowerStmatrix, lowerWmma } from "./lower/features/matrix-moves.ts";
import { lowerMbarrier } from "./lower/features/mbarriers.ts";
import { lowerAssertFail, lowerPrintf } from "./lower/features/messages.ts";
import { lowerProduct } from "./lower/features/products.ts";
import type { ExtraOpcode } from "./lower/instructions.ts";
import type { LowerExternal } from "./lower/lowering.ts";
import { lowerScalarVideo, lowerSimdVideo, lowerVmad } from "./lower/numbers/video.ts";
import type { LowerInternal } from "./lower/translation.ts";
import { rollDoubles } from "./passes/roll-doubles.ts";
import { libraryOf, type Provider } from "./wgsl/linker.ts";

export interface Extras {
  readonly lowerings: Readonly<Record<ExtraOpcode, LowerInternal>>;
  /** The functions that the system supplies, by name. */
  readonly externals: ReadonlyMap<string, LowerExternal>;
  /** The WGSL that only these use, and that of `f64` arithmetic. */
  readonly library: Provider;
  readonly rollDoubles: typeof rollDoubles;
  readonly formatMessage: typeof formatMessage;
}

export const extras: Extras = {
  lowerings: {
    cp: lowerAsyncCopy,
    mbarrier: lowerMbarrier,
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

    vadd: lowerScalarVideo,
    vsub: lowerScalarVideo,
    vabsdiff: lowerScalarVideo,
    vmin: lowerScalarVideo,
    vmax: lowerScalarVideo,
    vshl: lowerScalarVideo,
    vshr: lowerScalarVideo,
    vset: lowerScalarVideo,
    vmad: lowerVmad,
    vadd2: lowerSimdVideo,
    vsub2: lowerSimdVideo,
    vavrg2: lowerSimdVideo,
    vabsdiff2: lowerSimdVideo,
    vmin2: lowerSimdVideo,
    vmax2: lowerSimdVideo,
    vset2: lowerSimdVideo,
    vadd4: lowerSimdVideo,
    vsub4: lowerSimdVideo,
    vavrg4: lowerSimdVideo,
    vabsdiff4: lowerSimdVideo,
    vmin4: lowerSimdVideo,
    vmax4: lowerSimdVideo,
    vset4: lowerSimdVideo,
  },
  externals: new Map([
    ["vprintf", lowerPrintf],
    ["__assertfail", lowerAssertFail],
    ["malloc", lowerMalloc],
    ["free", lowerFree],
  ]),
  library: libraryOf([float64, heap, images, log, matrices]),
  rollDoubles,
  formatMessage,
};
