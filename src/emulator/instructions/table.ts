import type { Opcode } from "../../ptx/isa/table.ts";
import { isFloat } from "../../ptx/types.ts";
import { exit } from "../machine/warp-sync.ts";
import { atomic } from "./atomics.ts";
import { arriveAfterCopies, blockBarrier, mbarrier } from "./barriers.ts";
import * as bits from "./bits.ts";
import { nothing } from "./columns.ts";
import { selectByPredicate, selectBySign, setPredicate, setValue } from "./comparisons.ts";
import * as control from "./control.ts";
import { convert } from "./conversions.ts";
import type { Decode } from "./decoder.ts";
import * as floats from "./floats.ts";
import { accessSurface, queryImage } from "./images.ts";
import * as integers from "./integers.ts";
import { multiplyMatrices, transferRows, transposeMatrix, warpMatrix } from "./matrices.ts";
import { copyAsync, fence, load, sleep, store } from "./memory.ts";
import { convertAddress, move, testSpace } from "./moves.ts";
import { sampleTexture } from "./textures.ts";
import { scalarVideo, simdVideo, videoOperations as video, videoMultiplyAdd } from "./video.ts";
import * as warps from "./warps.ts";

const byType =
  (integer: Decode, float: Decode): Decode =>
  (x) =>
    (isFloat(x.type) ? float : integer)(x);

/** Hints to caches and profilers, which change no result. */
const hint: Decode = () => nothing;

export const decoders: { readonly [O in Opcode]: Decode } = {
  add: byType(integers.addIntegers, floats.addFloats(1)),
  sub: byType(integers.subtractIntegers, floats.addFloats(-1)),
  mul: byType(integers.multiplyIntegers, floats.multiplyFloats),
  mad: byType(integers.multiplyAddIntegers(false), floats.fuseFloats),
  mul24: integers.multiply24,
  mad24: integers.multiply24,
  sad: integers.absoluteDifference,
  div: byType(integers.divideIntegers, floats.divideFloats),
  rem: integers.remainder,
  abs: byType(integers.absoluteInteger, floats.absoluteFloat),
  neg: byType(integers.negateInteger, floats.negateFloat),
  min: byType(integers.extremeInteger(true), floats.extremeFloat(Math.min)),
  max: byType(integers.extremeInteger(false), floats.extremeFloat(Math.max)),
  popc: bits.populationCount,
  clz: bits.leadingZeros,
  bfind: bits.findHighestBit,
  fns: bits.findNthSetBit,
  brev: bits.reverseBits,
  bfe: bits.extractField,
  bfi: bits.insertField,
  szext: bits.extendField,
  bmsk: bits.makeMask,
  dp4a: integers.dotProduct(8),
  dp2a: integers.dotProduct(16),
  addc: integers.addWithCarry,
  subc: integers.subtractWithCarry,
  madc: integers.multiplyAddIntegers(true),

  testp: floats.classify,
  copysign: floats.copySign,
  fma: floats.fuseFloats,
  rcp: floats.reciprocal,
  sqrt: floats.root,
  rsqrt: floats.approximate((a) => 1 / Math.sqrt(a)),
  sin: floats.approximate(Math.sin),
  cos: floats.approximate(Math.cos),
  lg2: floats.approximate(Math.log2),
  ex2: floats.approximate((a) => 2 ** a),
  tanh: floats.approximate(Math.tanh),

  set: setValue,
  setp: setPredicate,
  selp: selectByPredicate,
  slct: selectBySign,

  and: bits.bitwise(bits.logicMasks.and),
  or: bits.bitwise(bits.logicMasks.or),
  xor: bits.bitwise(bits.logicMasks.xor),
  not: bits.invert,
  cnot: bits.logicalNot,
  lop3: bits.lookUpLogic,
  shf: bits.funnelShift,
  shl: bits.shiftUp,
  shr: bits.shiftDown,

  mov: move,
  shfl: warps.shuffle,
  prmt: bits.permuteBytes,
  ld: load,
  ldu: load,
  st: store,
  prefetch: hint,
  prefetchu: hint,
  applypriority: hint,
  discard: hint,
  createpolicy: hint,
  isspacep: testSpace,
  cvta: convertAddress,
  cvt: convert,
  cp: (x) => (x.has("mbarrier") ? arriveAfterCopies : copyAsync)(x),

  tex: sampleTexture(false),
  tld4: sampleTexture(true),
  txq: queryImage,
  suld: accessSurface(false),
  sust: accessSurface(true),
  suq: queryImage,

  bra: control.branch,
  brx: control.branchByIndex,
  ret: () => control.returnFromCall,
  exit: () => exit,

  bar: (x) => (x.has("warp") ? warps.syncWarp : blockBarrier)(x),
  barrier: blockBarrier,
  membar: fence,
  fence,
  atom: atomic(true),
  red: atomic(false),
  vote: warps.vote,
  match: warps.match,
  activemask: warps.activeMask,
  redux: warps.reduce,
  elect: warps.elect,
  mbarrier,

  wmma: warpMatrix,
  mma: multiplyMatrices,
  ldmatrix: transferRows(false),
  stmatrix: transferRows(true),
  movmatrix: transposeMatrix,

  stacksave: control.saveStack,
  stackrestore: control.restoreStack,
  alloca: control.allocateOnStack,

  vadd: scalarVideo(video.add),
  vsub: scalarVideo(video.subtract),
  vabsdiff: scalarVideo(video.difference),
  vmin: scalarVideo(video.minimum),
  vmax: scalarVideo(video.maximum),
  vshl: scalarVideo(video.shiftLeft),
  vshr: scalarVideo(video.shiftRight),
  vmad: videoMultiplyAdd,
  vset: scalarVideo(video.compare),
  vadd2: simdVideo(2, video.add),
  vsub2: simdVideo(2, video.subtract),
  vavrg2: simdVideo(2, video.average),
  vabsdiff2: simdVideo(2, video.difference),
  vmin2: simdVideo(2, video.minimum),
  vmax2: simdVideo(2, video.maximum),
  vset2: simdVideo(2, video.compare),
  vadd4: simdVideo(4, video.add),
  vsub4: simdVideo(4, video.subtract),
  vavrg4: simdVideo(4, video.average),
  vabsdiff4: simdVideo(4, video.difference),
  vmin4: simdVideo(4, video.minimum),
  vmax4: simdVideo(4, video.maximum),
  vset4: simdVideo(4, video.compare),

  // The debugger stops at it.
  brkpt: hint,
  nanosleep: sleep,
  pmevent: hint,
  trap: () => control.trap,
};
