import { allows } from "../analysis/contraction.ts";
import { type Call, constantOf } from "../ir.ts";
import { callMaths } from "../lower/arithmetic.ts";
import { type Bits, constant, maskOf, resize, select, selectPart, single } from "../lower/bits.ts";
import { callLibrary } from "../lower/calls.ts";
import type { Part } from "../lower/code.ts";
import { bitsOfFormat, floatOperand, isHalf } from "../lower/floats.ts";
import type { FunctionLowering } from "../lower/function-lowering.ts";
import { binary, compare, isNegative } from "../lower/integers.ts";
import { addressValue, convertSpace, load } from "../lower/transfers.ts";
import { type FloatFormat, floatTypes, formatOf, integerType, laneType, leavesOf, pointerType } from "../types.ts";
import { alike, type Intrinsic, type IntrinsicTable } from "./table.ts";

type Compute = (t: FunctionLowering, format: FloatFormat, parts: Part[], call: Call) => Part | Bits;

const INTEGER = integerType(32);

const lanewise =
  (count: number, compute: Compute): Intrinsic =>
  (t, call) => {
    const operands = alike(call, count);
    const format = formatOf(operands[0].type);
    const partsOf = (lanes: Bits[]): Part[] => lanes.map(({ parts }) => parts[0]);
    return t.eachLane(operands, (...lanes) => compute(t, format, partsOf(lanes), call));
  };

const instruction = (count: number, head: string): Intrinsic =>
  lanewise(count, (t, format, parts) => t.floats.apply(head, format, ...parts));

const rounding = (mode: string): Intrinsic => lanewise(1, (t, format, [part]) => t.floats.round(mode, format, part));

/** The functions that `--use_fast_math` replaces. */
const HAS_FAST_FORM = /^(?:sin|cos|tan|exp|exp10|log|log2|log10|pow)$/;

const maths = (name: string, count = 1): Intrinsic =>
  lanewise(count, (t, format, parts, call) => {
    const isFast = format !== "f64" && allows(call, "afn") && HAS_FAST_FORM.test(name);
    return callMaths(t, isFast ? `fast_${name}` : name, format, parts);
  });

const withInteger =
  (name: string): Intrinsic =>
  (t, { type, operands }) =>
    t.eachLane([operands[0], operands[1]], (value, integer) =>
      t.floats.inSingle(formatOf(type), [value.parts[0]], (wide, [part]) =>
        callLibrary(t, `__nv_${name}${wide === "f32" ? "f" : ""}`, floatTypes[wide], [
          { type: floatTypes[wide], part },
          { type: INTEGER, part: resize(t.code, integer, 32, true).parts[0] },
        ]),
      ),
    );

/** For a function that gives its second result through a pointer. */
const withSecondResult =
  (name: "frexp" | "modf"): Intrinsic =>
  (t, call) => {
    const { code, floats } = t;
    const seconds: Part[] = [];
    const firsts = lanewise(1, (_, format, parts) =>
      floats.inSingle(format, parts, (wide, [part]) => {
        const type = floatTypes[wide];
        const address = { space: "local", base: code.local(8, 8), offset: 0n } as const;
        const pointer = convertSpace(code, addressValue(code, address), "local", "generic");
        const first = callLibrary(t, `__nv_${name}${wide === "f32" ? "f" : ""}`, type, [
          { type, part },
          { type: pointerType(), part: pointer },
        ]);
        const [second] = load(code, { address, alignment: 8 }, leavesOf(name === "frexp" ? INTEGER : type));
        seconds.push(name === "frexp" ? second : floats.convert(second, wide, format));
        return first;
      }),
    )(t, call) as Part[];
    return [...firsts, ...seconds];
  };

const squareRoot: Compute = ({ floats }, format, parts, call) =>
  floats.inSingle(format, parts, (wide, [part]) =>
    floats.apply(wide === "f32" && allows(call, "afn") ? "sqrt.approx" : "sqrt.rn", wide, part),
  );

const copySign: Compute = ({ code }, format, [magnitude, sign]) => {
  if (isHalf(format)) return code.compute(32, "bfi.b32", magnitude, sign, 0, 15);
  const operands = [sign, magnitude].map((part) => floatOperand(code, format, part));
  return code.compute(format === "f32" ? 32 : 64, `copysign.${format}`, ...operands);
};

/** The kind that a NaN wins. */
const extremeOrNaN = (opcode: "min" | "max"): Intrinsic =>
  lanewise(2, ({ code, floats }, format, parts) => {
    if (format !== "f64") return floats.apply(`${opcode}.NaN`, format, ...parts);
    const isUnordered = floats.compare("uno", format, ...parts);
    return selectPart(code, 64, isUnordered, 0x7ff8n << 48n, floats.apply(opcode, format, ...parts));
  });

const toInteger =
  (mode: "rni" | "away"): Compute =>
  (t, format, [part], { type }) => {
    const rounded = mode === "away" ? callMaths(t, "round", format, [part]) : part;
    return t.floats.toInteger(rounded, format, laneType(type).bits, true, "rni");
  };

const saturated =
  (isSigned: boolean): Compute =>
  ({ code, floats }, format, [part], { type }) => {
    const { bits } = laneType(type);
    const wide = floats.toInteger(part, format, Math.max(bits, 64), isSigned);
    const most = constant(wide.bits, maskOf(isSigned ? bits - 1 : bits));
    const least = constant(wide.bits, isSigned ? ~maskOf(bits - 1) : 0);
    const sign = isSigned ? "s" : "u";
    const below = select(code, compare(code, `${sign}gt`, wide, most), most, wide);
    const within = select(code, compare(code, `${sign}lt`, below, least), least, below);
    return select(code, floats.compare("uno", format, part, part), constant(bits, 0), resize(code, within, bits));
  };

const fractionBits = { f16: 10, bf16: 7, f32: 23, f64: 52 };

/** Each class is a range of magnitudes. The mask has the NaNs in bits 0 and 1, then the numbers from -∞ to +∞. */
const isInClass: Compute = ({ code }, format, [part], { operands }) => {
  const bits = bitsOfFormat(format);
  const mask = Number(constantOf(operands[1]) ?? 0n);
  const value = single(bits, part);
  const magnitude = binary(code, "and", value, constant(bits, maskOf(bits - 1)));
  const normal = 1n << BigInt(fractionBits[format]);
  const infinity = maskOf(bits - 1) & -normal;
  const starts = [0n, 1n, normal, infinity, infinity + 1n, infinity + normal / 2n, maskOf(bits - 1) + 1n];
  const has = (bit: number): bigint => BigInt((mask >> bit) & 1);
  return starts.slice(0, -1).reduce<Part>((found, start, index) => {
    const [negative, positive] = index < 4 ? [has(5 - index), has(6 + index)] : [has(index - 4), has(index - 4)];
    if (negative === 0n && positive === 0n) return found;
    const distance = binary(code, "sub", magnitude, constant(bits, start));
    const isInRange = compare(code, "ult", distance, constant(bits, starts[index + 1] - start));
    const isWanted = negative === positive ? 1n : selectPart(code, 1, isNegative(code, value), negative, positive);
    return selectPart(code, 1, selectPart(code, 1, isWanted, isInRange, 0n), 1n, found);
  }, 0n);
};

const reduction =
  (head: string, hasStart: boolean): Intrinsic =>
  (t, call) => {
    const lanes = (hasStart ? [0, 1] : [0]).flatMap((index) => t.lanes(call.operands[index]));
    const combine = (a: Part, b: Part): Part =>
      t.floats.inSingle(formatOf(call.type), [a, b], (wide, parts) => t.floats.apply(head, wide, ...parts));
    return [lanes.map(({ parts }) => parts[0]).reduce(combine)];
  };

const FUNCTIONS = "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 round".split(" ");

export const floatIntrinsics: IntrinsicTable = {
  ...Object.fromEntries(FUNCTIONS.map((name) => [name, maths(name)])),
  pow: maths("pow", 2),
  atan2: maths("atan2", 2),
  powi: withInteger("powi"),
  ldexp: withInteger("ldexp"),
  frexp: withSecondResult("frexp"),
  modf: withSecondResult("modf"),
  sincos: (t, call) => ["sin", "cos"].flatMap((name) => maths(name)(t, call) as Part[]),
  sqrt: lanewise(1, squareRoot),
  fabs: instruction(1, "abs"),
  fma: instruction(3, "fma.rn"),
  fmuladd: instruction(3, "fma.rn"),
  minnum: instruction(2, "min"),
  maxnum: instruction(2, "max"),
  minimumnum: instruction(2, "min"),
  maximumnum: instruction(2, "max"),
  minimum: extremeOrNaN("min"),
  maximum: extremeOrNaN("max"),
  copysign: lanewise(2, copySign),
  canonicalize: lanewise(1, (t, format, [part]) => t.floats.apply("max", format, part, part)),
  floor: rounding("rmi"),
  ceil: rounding("rpi"),
  trunc: rounding("rzi"),
  rint: rounding("rni"),
  nearbyint: rounding("rni"),
  roundeven: rounding("rni"),
  lrint: lanewise(1, toInteger("rni")),
  llrint: lanewise(1, toInteger("rni")),
  lround: lanewise(1, toInteger("away")),
  llround: lanewise(1, toInteger("away")),
  "fptosi.sat": lanewise(1, saturated(true)),
  "fptoui.sat": lanewise(1, saturated(false)),
  "is.fpclass": lanewise(1, isInClass),
  "vector.reduce.fadd": reduction("add.rn", true),
  "vector.reduce.fmul": reduction("mul.rn", true),
  "vector.reduce.fmin": reduction("min", false),
  "vector.reduce.fmax": reduction("max", false),
};
