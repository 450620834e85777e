/** The instructions that only compute. */
import type { Opcode } from "../../../ptx/isa/table.ts";
import { isFloat } from "../../../ptx/types.ts";
import type { Lower } from "../lowering.ts";
import * as bits from "./bits.ts";
import * as compare from "./compare.ts";
import { lowerCvt } from "./convert.ts";
import { lowerArithmetic, lowerCopysign, lowerFloatExtreme, lowerSign } from "./floats.ts";
import * as integers from "./integers.ts";

const either =
  (integer: Lower, float: Lower = lowerArithmetic): Lower =>
  (context, instruction) =>
    (isFloat(instruction.types[0]) ? float : integer)(context, instruction);

export const numberLowerings = {
  add: either(integers.lowerSum("add")),
  sub: either(integers.lowerSum("sub")),
  mul: either(integers.lowerProduct),
  mad: either(integers.lowerProduct),
  mul24: integers.lowerProduct,
  mad24: integers.lowerProduct,
  addc: integers.lowerSum("add"),
  subc: integers.lowerSum("sub"),
  madc: integers.lowerProduct,
  div: either(integers.lowerDivision),
  rem: integers.lowerDivision,
  abs: either(integers.lowerAbs, lowerSign),
  neg: either(integers.lowerNeg, lowerSign),
  min: either(integers.lowerExtreme("min"), lowerFloatExtreme("min")),
  max: either(integers.lowerExtreme("max"), lowerFloatExtreme("max")),
  sad: integers.lowerSad,
  dp4a: integers.lowerDotProduct,
  dp2a: integers.lowerDotProduct,

  and: bits.lowerLogic("and"),
  or: bits.lowerLogic("or"),
  xor: bits.lowerLogic("xor"),
  not: bits.lowerNot,
  cnot: bits.lowerCnot,
  lop3: bits.lowerLop3,
  shl: bits.lowerShl,
  shr: bits.lowerShr,
  shf: bits.lowerShf,
  popc: bits.lowerPopc,
  clz: bits.lowerClz,
  bfind: bits.lowerBfind,
  fns: bits.lowerFns,
  brev: bits.lowerBrev,
  bfe: bits.lowerBfe,
  bfi: bits.lowerBfi,
  szext: bits.lowerSzext,
  bmsk: bits.lowerBmsk,
  prmt: bits.lowerPrmt,

  set: compare.lowerSet,
  setp: compare.lowerSetp,
  selp: compare.lowerSelp,
  slct: compare.lowerSlct,
  testp: compare.lowerTestp,

  fma: lowerArithmetic,
  rcp: lowerArithmetic,
  sqrt: lowerArithmetic,
  rsqrt: lowerArithmetic,
  sin: lowerArithmetic,
  cos: lowerArithmetic,
  lg2: lowerArithmetic,
  ex2: lowerArithmetic,
  tanh: lowerArithmetic,
  copysign: lowerCopysign,
  cvt: lowerCvt,
} satisfies Partial<Record<Opcode, Lower>>;
