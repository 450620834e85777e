import { bitsOf, isFloat, isSigned, type ScalarType } from "../../ptx/types.ts";
import type { Step } from "../machine/program.ts";
import { roundExact } from "../numbers/arithmetic.ts";
import { F32, F64, roundTo, roundToInteger, TF32 } from "../numbers/formats.ts";
import { clamp, joinWords, limitsOf, mapExact, writeInteger } from "./bigints.ts";
import { copy, extend, mapWords, sequence } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { finisherOf, formatOf, results, roundingOf, shiftsOf, sources } from "./float-lanes.ts";
import { HIGH } from "./layout.ts";

function integerToInteger(x: Decoder, to: ScalarType, from: ScalarType): Step {
  if (x.has("sat")) {
    const [least, most] = limitsOf(bitsOf(to), isSigned(to));
    return mapExact(x, (a) => clamp(a, least, most), to, [from]);
  }
  const [d, a] = [x.widenedTarget(0, to), x.integer(1, from)];
  if (bitsOf(to) < 64) return extend(d, a, bitsOf(to), isSigned(to));
  if (bitsOf(from) === 64) return sequence([copy(d, a), copy(d + HIGH, a + HIGH)]);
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

function floatToFloat(x: Decoder, to: ScalarType, from: ScalarType): Step {
  const [target, source, rounding] = [formatOf(to), formatOf(from), roundingOf(x)];
  const toInteger = x.modifiers.some((modifier) => /^r.i$/.test(modifier));
  const finish = finisherOf(x, target, x.has("ftz") && target === F32);
  const flushes = x.has("ftz") && source === F32;
  const largest = x.has("satfinite") ? target.largest : Infinity;
  const d = floatTarget(x, to);
  // Of two operands, the first goes to the upper half.
  const parts = x.operands
    .slice(1)
    .reverse()
    .flatMap((operand) => shiftsOf(from).map((shift) => ({ column: x.source(operand, from), shift })));
  const shifts = target === TF32 ? [32 - TF32.bits] : shiftsOf(to);
  if (target === TF32) x.after.push(mapWords(d, [d], (bits) => bits & (-1 << shifts[0])));
  return (warp, mask) => {
    for (const [part, { column, shift }] of parts.entries()) sources[part].load(warp, column, source, shift, flushes);
    shifts.forEach((shift, part) => {
      const { values } = sources[part];
      for (let l = 0; l < 32; l++) {
        const rounded = toInteger ? roundToInteger(values[l], rounding) : roundTo(target, values[l], rounding);
        const bounded = Math.min(Math.max(rounded, -largest), largest);
        results.values[l] = finish ? finish(bounded) : bounded;
      }
      results.store(warp, mask, d, target, shift);
    });
  };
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
  const [to, from] = x.types;
  if (isFloat(to)) return (isFloat(from) ? floatToFloat : integerToFloat)(x, to, from);
  return (isFloat(from) ? floatToInteger : integerToInteger)(x, to, from);
};
