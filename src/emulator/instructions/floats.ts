import { forEachLane, mergeTest } from "../machine/lanes.ts";
import type { Step } from "../machine/state.ts";
import {
  add,
  divide,
  fusedDouble,
  fusedMultiplyAdd,
  multiply,
  squareRoot,
  sumRoundedToOdd,
} from "../numbers/arithmetic.ts";
import {
  F64,
  type Format,
  flushed,
  fromWords,
  highWordOf,
  type Rounding,
  roundTo,
  withoutUnderflow,
} from "../numbers/formats.ts";
import { copy, mapWords, sequence } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import {
  type FloatLanes,
  finisherOf,
  formatOf,
  results,
  roundingOf,
  SINGLE_NAN,
  shiftsOf,
  sources,
} from "./float-lanes.ts";
import { HIGH } from "./layout.ts";

type FloatFunction = (a: number, b: number, c: number) => number;

const QUIET = 0x8_0000;
const DOUBLE_NAN_HIGH = 0xfff8_0000;

/** A double NaN result is an operand's NaN, made quiet, or else the default one. Engines do not promise either. */
function settleDoubleNans(preferred: readonly FloatLanes[]): void {
  for (let l = 0; l < 32; l++) {
    if (!Number.isNaN(results.values[l])) continue;
    const origin = preferred.find((source) => Number.isNaN(source.values[l]));
    results.words[2 * l] = origin ? origin.words[2 * l] : 0;
    results.words[2 * l + 1] = origin ? origin.words[2 * l + 1] | QUIET : DOUBLE_NAN_HIGH;
  }
}

/** Runs `computeLanes`, which fills `results` from `sources`, for each float of the type. */
function overFloats(x: Decoder, computeLanes: (mask: number) => void): Step {
  const format = formatOf(x.type);
  const d = x.target();
  const columns = x.operands.slice(1).map((operand) => x.source(operand));
  const flushes = x.has("ftz");
  const finish = finisherOf(x, format, flushes);
  const { values } = results;
  const preferred = (x.opcode === "div" ? [0, 1] : [1, 2, 0])
    .filter((at) => at < columns.length)
    .map((at) => sources[at]);
  return sequence(
    shiftsOf(x.type).map((shift) => (warp, mask) => {
      for (let index = 0; index < columns.length; index++)
        sources[index].load(warp, columns[index], format, shift, flushes);
      computeLanes(mask);
      if (finish) for (let l = 0; l < 32; l++) values[l] = finish(values[l]);
      if (format === F64) settleDoubleNans(preferred);
      results.store(warp, mask, d, format, shift);
    }),
  );
}

const [A, B, C] = sources.map((source) => source.values);
const D = results.values;

function mapFloats(x: Decoder, make: (format: Format, rounding: Rounding) => FloatFunction): Step {
  const format = formatOf(x.type);
  const compute = make(x.has("ftz") && format !== F64 ? withoutUnderflow(format) : format, roundingOf(x));
  return overFloats(x, (mask) => {
    for (let l = 0; l < 32; l++) D[l] = (mask >> l) & 1 ? compute(A[l], B[l], C[l]) : 0;
  });
}

const isPlain = (x: Decoder, type: "f32" | "f64"): boolean =>
  x.type === type && roundingOf(x) === "rn" && !x.has("sat");

/** Under `.ftz`, sources are flushed into temporaries first and the result afterwards. */
function singleColumns(x: Decoder): number[] {
  const flush =
    (d: number, a: number): Step =>
    ({ words: r }, mask) => {
      for (let l = 0; l < 32; l++) if ((mask >> l) & 1) r[d + l] = r[a + l] & (r[a + l] & 0x7f80_0000 ? -1 : 1 << 31);
    };
  const d = x.target();
  const columns = x.operands.slice(1).map((operand) => x.source(operand));
  if (!x.has("ftz")) return [d, ...columns];
  x.after.push(flush(d, d));
  return [d, ...columns.map((a) => x.prepared(1, (column) => flush(column, a)))];
}

function addSingles([d, a, b]: number[], sign: number): Step {
  const held = { d, a, b };
  return ({ floats: f, words: r }, mask) => {
    const { d, a, b } = held;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const sum = f[a + l] + sign * f[b + l];
      if (Number.isNaN(sum)) r[d + l] = SINGLE_NAN;
      else f[d + l] = sum;
    }
  };
}

/** Under `.ftz`, the size below which a product is flushed even though it would round to a normal number. */
const tinyOf = (x: Decoder): number => (x.has("ftz") ? 2 ** -126 * (1 - 2 ** -25) : 0);

function multiplySingles([d, a, b]: number[], tiny: number): Step {
  const held = { d, a, b };
  return ({ floats: f, words: r }, mask) => {
    const { d, a, b } = held;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const product = f[a + l] * f[b + l];
      if (Number.isNaN(product)) r[d + l] = SINGLE_NAN;
      else f[d + l] = Math.abs(product) < tiny ? product * 0 : product;
    }
  };
}

/** Rounding the double sum again is right unless it lies almost midway between two floats, which a nudge shows. */
function fuseSingles([d, a, b, c]: number[], tiny: number): Step {
  const carefully: Step = ({ floats: f, words: r }, mask) =>
    forEachLane(mask, (l) => {
      const sum = sumRoundedToOdd(f[a + l] * f[b + l], f[c + l]);
      if (Number.isNaN(sum)) r[d + l] = SINGLE_NAN;
      else f[d + l] = Math.abs(sum) < tiny ? sum * 0 : sum;
    });
  const held = { d, a, b, c };
  return (warp, mask) => {
    const { d, a, b, c } = held;
    const f = warp.floats;
    const least = +tiny;
    let deferred = 0;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const sum = f[a + l] * f[b + l] + f[c + l];
      const rounded = Math.fround(sum * 0.999999999999999);
      if (rounded === Math.fround(sum * 1.000000000000001) && Math.abs(sum) >= least) f[d + l] = rounded;
      else deferred |= 1 << l;
    }
    if (deferred !== 0) carefully(warp, deferred);
  };
}

export const addFloats =
  (sign: 1 | -1): Decode =>
  (x) => {
    if (isPlain(x, "f32")) return addSingles(singleColumns(x), sign);
    if (!isPlain(x, "f64")) return mapFloats(x, (format, rounding) => (a, b) => add(format, a, sign * b, rounding));
    return overFloats(x, () => {
      for (let l = 0; l < 32; l++) D[l] = A[l] + sign * B[l];
    });
  };

export const multiplyFloats: Decode = (x) => {
  if (isPlain(x, "f32")) return multiplySingles(singleColumns(x), tinyOf(x));
  if (!isPlain(x, "f64")) return mapFloats(x, (format, rounding) => (a, b) => multiply(format, a, b, rounding));
  return overFloats(x, () => {
    for (let l = 0; l < 32; l++) D[l] = A[l] * B[l];
  });
};

export const fuseFloats: Decode = (x) => {
  if (isPlain(x, "f32")) return fuseSingles(singleColumns(x), tinyOf(x));
  if (!isPlain(x, "f64"))
    return mapFloats(x, (format, rounding) => (a, b, c) => fusedMultiplyAdd(format, a, b, c, rounding));
  return overFloats(x, (mask) => {
    for (let l = 0; l < 32; l++) D[l] = (mask >> l) & 1 ? fusedDouble(A[l], B[l], C[l]) : 0;
  });
};

/** `div.approx` multiplies by a reciprocal, which for the largest divisors is zero. */
export const divideFloats: Decode = (x) =>
  mapFloats(x, (format, rounding) =>
    x.has("approx")
      ? (a, b) => Math.fround(Math.abs(b) > 2 ** 126 ? a * (0 / b) : a / b)
      : (a, b) => divide(format, a, b, rounding),
  );

/** The approximate instructions give the nearest result, which is within the hardware's error of its own. */
export const approximate =
  (compute: (a: number) => number): Decode =>
  (x) => {
    if (x.type !== "f64" || !x.has("ftz")) return mapFloats(x, (format) => (a) => roundTo(format, compute(a), "rn"));
    // In double precision, `.ftz` reads and computes the high word only.
    const [d, a] = [x.target(), x.source(1)];
    const ofHighWord = (high: number): number => {
      const value = flushed(F64, compute(flushed(F64, fromWords(0, high))));
      return Number.isNaN(value) ? SINGLE_NAN : highWordOf(value);
    };
    return sequence([mapWords(d + HIGH, [a + HIGH], ofHighWord), copy(d, x.constant(0))]);
  };

export const reciprocal: Decode = (x) =>
  x.has("approx")
    ? approximate((a) => 1 / a)(x)
    : mapFloats(x, (format, rounding) => (a) => divide(format, 1, a, rounding));

export const root: Decode = (x) => mapFloats(x, (format, rounding) => (a) => squareRoot(format, a, rounding));

export const absoluteFloat: Decode = (x) => mapFloats(x, () => Math.abs);
export const negateFloat: Decode = (x) => mapFloats(x, () => (a) => -a);

export const extremeFloat =
  (choose: (a: number, b: number) => number): Decode =>
  (x) => {
    const ofNumbers = x.has("NaN")
      ? choose
      : (a: number, b: number) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b));
    if (!x.has("xorsign")) return mapFloats(x, () => (a, b) => ofNumbers(a, b));
    // The signs come from the bits, since a NaN's counts too.
    const { bits } = formatOf(x.type);
    const [d, shifts] = [x.target(), shiftsOf(x.type)];
    const signs = x.prepared(1, (column) => mapWords(column, [x.source(1), x.source(2)], (a, b) => a ^ b));
    const nan = -1 >>> (33 - bits);
    const sign = (sizes: number, differing: number): number =>
      shifts.reduce(
        (word, shift) => (((word >> shift) & nan) === nan ? word : word | (differing & (1 << (shift + bits - 1)))),
        sizes,
      );
    return sequence([mapFloats(x, () => (a, b) => ofNumbers(Math.abs(a), Math.abs(b))), mapWords(d, [d, signs], sign)]);
  };

export const copySign: Decode = (x) => {
  const [d, a, b] = [x.target(), x.source(1), x.source(2)];
  const top = x.type === "f64" ? HIGH : 0;
  const step = mapWords(d + top, [a + top, b + top], (sign, size) => (sign & (1 << 31)) | (size & ~(1 << 31)));
  return top ? sequence([step, copy(d, b)]) : step;
};

export const classify: Decode = (x) => {
  const format = formatOf(x.type);
  const isSubnormal = (a: number): boolean => a !== 0 && Math.abs(a) < format.leastNormal;
  const test =
    x.choose<(a: number) => boolean>({
      finite: Number.isFinite,
      infinite: (a) => Math.abs(a) === Infinity,
      number: (a) => !Number.isNaN(a),
      notanumber: Number.isNaN,
      normal: (a) => Number.isFinite(a) && !isSubnormal(a),
    }) ?? isSubnormal;
  const [p, a] = [x.target(), x.source(1)];
  return (warp, mask) => {
    const values = sources[0].load(warp, a, format);
    mergeTest(warp.words, p, mask, (l) => test(values[l]));
  };
};
