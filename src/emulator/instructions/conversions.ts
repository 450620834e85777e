import { bitsOf, isFloat, isSigned, type ScalarType } from "../../ptx/types.ts";
import { forEachLane } from "../machine/lanes.ts";
import type { Step } from "../machine/state.ts";
import { roundExact } from "../numbers/arithmetic.ts";
import { F32, F64, type Format, roundTo, roundToInteger, TF32, withoutUnderflow } from "../numbers/formats.ts";
import { clamp, joinWords, limitsOf, mapExact, readInteger, writeInteger } from "./bigints.ts";
import { combineBits, copy, copyValue, extend, mapWords, sequence } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { finisherOf, formatOf, results, roundingOf, shiftsOf, sources } from "./float-lanes.ts";
import { HIGH, wordsOf } from "./layout.ts";

function integerToInteger(x: Decoder, to: ScalarType, from: ScalarType): Step {
  if (x.has("sat")) {
    const [least, most] = limitsOf(bitsOf(to), isSigned(to));
    return mapExact(x, (a) => clamp(a, least, most), to, [from]);
  }
  const [d, a] = [x.widenedTarget(0, to), x.integer(1, from)];
  if (bitsOf(to) < 64) return extend(d, a, bitsOf(to), isSigned(to));
  if (bitsOf(from) === 64) return copyValue(d, a, 2);
  return sequence([copy(d, a), isSigned(from) ? extend(d + HIGH, d, 1, true, 31) : copy(d + HIGH, x.constant(0))]);
}

function floatToInteger(x: Decoder, to: ScalarType, from: ScalarType): Step {
  const [d, a] = [x.widenedTarget(0, to), x.source(1, from)];
  const [format, rounding, flushes] = [formatOf(from), roundingOf(x), x.has("ftz") && from === "f32"];
  const [least, most] = limitsOf(bitsOf(to), isSigned(to));
  const [low, high] = [Number(least), Number(most)];
  const isLong = bitsOf(to) === 64;
  // NaN becomes zero, except that the hardware's double-precision unit gives the top bit alone.
  const ofNan = format === F64 || isLong ? (isSigned(to) ? low : (high + 1) / 2) : 0;
  return (warp, mask) => {
    const values = sources[0].load(warp, a, format, 0, flushes);
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const whole = Number.isNaN(values[l])
        ? ofNan
        : Math.min(Math.max(roundToInteger(values[l], rounding), low), high);
      if (isLong) writeInteger(warp.words, d + l, true, whole === high ? most : BigInt(whole));
      else warp.words[d + l] = whole;
    }
  };
}

/** The column of a float result. In a wider register the rest is zero. */
function floatTarget(x: Decoder, to: ScalarType): number {
  const d = x.target();
  if (bitsOf(to) === 16) x.after.push(extend(d, d, 16, false));
  return x.widenedTarget(0, to);
}

function integerToFloat(x: Decoder, to: ScalarType, from: ScalarType): Step {
  const [d, a] = [floatTarget(x, to), x.integer(1, from)];
  const [format, rounding, signed, isLong] = [formatOf(to), roundingOf(x), isSigned(from), bitsOf(from) === 64];
  const finish = finisherOf(x, format, false);
  return (warp, mask) => {
    const { words } = warp;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const top = words[a + l + (isLong ? HIGH : 0)];
      const leading = signed ? top : top >>> 0;
      const value = isLong ? leading * 0x1_0000_0000 + (words[a + l] >>> 0) : leading;
      const rounded = Number.isSafeInteger(value)
        ? roundTo(format, value, rounding)
        : roundExact(format, [joinWords(words[a + l], top, signed), 0], rounding);
      results.values[l] = finish ? finish(rounded) : rounded;
    }
    results.store(warp, mask, d, format);
  };
}

/** A NaN's sign and the leading bits of its payload, in another format. */
function carriedNan(bits: bigint, source: Format, target: Format, makesQuiet: boolean): bigint {
  const sign = (bits >> BigInt(source.bits - 1)) & 1n;
  const payload = BigInt.asUintN(source.fractionBits, bits) << BigInt(target.fractionBits - source.fractionBits);
  const exponent = BigInt.asUintN(target.bits - 1, -1n << BigInt(target.fractionBits - (makesQuiet ? 1 : 0)));
  return (sign << BigInt(target.bits - 1)) | exponent | payload;
}

function floatToFloat(x: Decoder, to: ScalarType, from: ScalarType): Step {
  const [target, source, rounding] = [formatOf(to), formatOf(from), roundingOf(x)];
  const d = floatTarget(x, to);
  if (to === from && x.modifiers.length === 0) return copyValue(d, x.source(1), wordsOf(to));
  const toInteger = x.modifiers.some((modifier) => /^r.i$/.test(modifier));
  const flushesResult = x.has("ftz") && target === F32;
  const flushesSource = x.has("ftz") && source === F32 && to !== "f16";
  const finish = finisherOf(x, target, flushesResult);
  const unflushed = flushesResult ? withoutUnderflow(F32) : target;
  const largest = x.has("satfinite") ? target.largest : Infinity;
  // Of two operands, the first goes to the upper half.
  const parts = x.operands
    .slice(1)
    .reverse()
    .flatMap((operand) => shiftsOf(from).map((shift) => ({ column: x.source(operand, from), shift })));
  const shifts = target === TF32 ? [32 - TF32.bits] : shiftsOf(to);
  if (target === TF32) x.after.push(combineBits(d, d, x.constant(-1 << shifts[0]), -1, 0));
  const step: Step = (warp, mask) => {
    for (const [part, { column, shift }] of parts.entries())
      sources[part].load(warp, column, source, shift, flushesSource);
    for (const [part, shift] of shifts.entries()) {
      const { values } = sources[part];
      for (let l = 0; l < 32; l++) {
        const value = toInteger ? roundToInteger(values[l], rounding) : roundTo(unflushed, values[l], rounding);
        const bounded = Math.min(Math.max(value, -largest), largest);
        results.values[l] = finish ? finish(bounded) : bounded;
      }
      results.store(warp, mask, d, target, shift);
    }
  };
  const isDouble = source === F64 || target === F64;
  if (x.has("sat") || !(isDouble || (from === "bf16" && to === "f32"))) return step;
  // These conversions keep a NaN's payload.
  const [{ column }] = parts;
  return (warp, mask) => {
    const values = sources[0].load(warp, column, source);
    let nans = 0;
    for (let l = 0; l < 32; l++) if (Number.isNaN(values[l])) nans |= mask & (1 << l);
    step(warp, mask & ~nans);
    forEachLane(nans, (l) => {
      const bits = readInteger(warp.words, column + l, from);
      writeInteger(warp.words, d + l, target === F64, carriedNan(bits, source, target, isDouble));
    });
  };
}

/** `cvt.rna.tf32` is integer arithmetic on the hardware, which shows in what it makes of a NaN. */
function roundTf32Away(x: Decoder): Step {
  const unit = 1 << (32 - TF32.bits);
  const isNumber = (bits: number): boolean => (~bits & 0x7f80_0000) !== 0;
  const saturates = x.has("satfinite");
  return mapWords(x.target(), [x.source(1)], (bits) => {
    const rounded = (isNumber(bits) ? bits + unit / 2 : bits) & -unit;
    return saturates && !isNumber(rounded) ? rounded - unit : rounded;
  });
}

function packIntegers(x: Decoder): Step {
  const name = x.modifiers.find((modifier) => /^[us]\d$/.test(modifier)) ?? x.type;
  const bits = Number(name.slice(1));
  const [least, most] = limitsOf(bits, name[0] === "s").map(Number);
  const field = (value: number): number => clamp(value, least, most) & ((1 << bits) - 1);
  const columns = x.operands.slice(1).map((operand) => x.source(operand, "b32"));
  return mapWords(x.target(), columns, (a, b, c) => (bits < 16 ? c << (2 * bits) : 0) | (field(a) << bits) | field(b));
}

export const convert: Decode = (x) => {
  if (x.has("pack")) return packIntegers(x);
  if (x.has("rna")) return roundTf32Away(x);
  const [to, from] = x.types;
  if (isFloat(to)) return (isFloat(from) ? floatToFloat : integerToFloat)(x, to, from);
  return (isFloat(from) ? floatToInteger : integerToInteger)(x, to, from);
};
