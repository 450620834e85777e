import { bitsOf, isSigned, type ScalarType } from "../../ptx/types.ts";
import { forEachLane } from "../machine/lanes.ts";
import type { Step } from "../machine/state.ts";
import { clamp, mapExact, readInteger, writeInteger } from "./bigints.ts";
import {
  addLongs,
  addWords,
  carryOf,
  extendBits,
  highProduct,
  mapWords,
  multiplyAddWords,
  multiplyLongs,
  multiplyWide,
  sequence,
  type WordFunction,
} from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { HIGH, wordsOf } from "./layout.ts";

export const isLong = (x: Decoder): boolean => bitsOf(x.type) === 64;
const saturate = (value: number): number => clamp(value, -0x8000_0000, 0x7fff_ffff);

/** Computes a word from the sources, extended to 32 bits. Of a pair of halves it computes each. */
export function mapIntegers(x: Decoder, compute: WordFunction): Step {
  const sources = x.operands.slice(1).map((operand) => x.integer(operand));
  if (!x.type.endsWith("x2")) return mapWords(x.target(), sources, compute);
  const signed = isSigned(x.type);
  const half = (a: number, b: number): number => compute(extendBits(a, 16, signed), extendBits(b, 16, signed), 0, 0);
  return mapWords(x.target(), sources, (a, b) => (half(a, b) & 0xffff) | (half(a >> 16, b >> 16) << 16));
}

/**
 * `a + b`, or `a + ~b + 1`, through the carry flag. As in the hardware, a subtraction leaves the flag set when it did
 * not borrow, which shows only in a chain that mixes the two.
 */
function withCarry(x: Decoder, a: number, b: number, flip: number, readsCarry: boolean): Step {
  const d = x.target();
  const end = wordsOf(x.type) * HIGH;
  const writesCarry = x.has("cc");
  return ({ words: r, carries }, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      let carry = readsCarry ? carries[l] : -flip;
      for (let at = l; at < end; at += HIGH) {
        const left = r[a + at];
        const right = r[b + at] ^ flip;
        r[d + at] = left + right + carry;
        carry = carryOf(left, right, r[d + at]);
      }
      if (writesCarry) carries[l] = carry;
    }
  };
}

export const addWithCarry: Decode = (x) => withCarry(x, x.source(1), x.source(2), 0, true);
export const subtractWithCarry: Decode = (x) => withCarry(x, x.source(1), x.source(2), -1, true);

export const addIntegers: Decode = (x) => {
  if (x.has("cc")) return withCarry(x, x.source(1), x.source(2), 0, false);
  if (x.has("sat") || x.type.endsWith("x2")) return mapIntegers(x, (a, b) => saturate(a + b));
  return (isLong(x) ? addLongs : addWords)(x.target(), x.source(1), x.source(2));
};

function subtract(x: Decoder, a: number, b: number): Step {
  return isLong(x) ? addLongs(x.target(), a, b, -1) : multiplyAddWords(x.target(), b, x.constant(-1), a);
}

export const subtractIntegers: Decode = (x) => {
  if (x.has("cc")) return withCarry(x, x.source(1), x.source(2), -1, false);
  return x.has("sat") ? mapIntegers(x, (a, b) => saturate(a - b)) : subtract(x, x.source(1), x.source(2));
};

export const negateInteger: Decode = (x) => subtract(x, x.layout.constant(0n, 2), x.source(1));

/** The low half, the high half or the whole of the product of operands 1 and 2. */
function product(x: Decoder, d: number): Step {
  const { type } = x;
  const [bits, signed] = [bitsOf(type), isSigned(type)];
  const [a, b] = [x.integer(1), x.integer(2)];
  if (x.has("lo") && bits === 64) return multiplyLongs(d, a, b);
  if (x.has("wide") && bits === 32) return multiplyWide(d, a, b, signed);
  if (!x.has("hi")) return multiplyAddWords(d, a, b, x.constant(0));
  if (bits < 64)
    return mapWords(d, [a, b], bits === 16 ? (p, q) => Math.imul(p, q) >> 16 : (p, q) => highProduct(p, q, signed));
  return ({ words }, mask) =>
    forEachLane(mask, (l) => {
      writeInteger(words, d + l, true, (readInteger(words, a + l, type) * readInteger(words, b + l, type)) >> 64n);
    });
}

export const multiplyIntegers: Decode = (x) => product(x, x.target());

export const multiplyAddIntegers =
  (readsCarry: boolean): Decode =>
  (x) => {
    const isWide = isLong(x) || (x.has("wide") && bitsOf(x.type) === 32);
    const usesCarry = readsCarry || x.has("cc");
    const [d, c] = [x.target(), x.source(3, isWide ? "b64" : "b32")];
    if (x.has("lo") && !isWide && !usesCarry) return multiplyAddWords(d, x.source(1), x.source(2), c);
    const part = x.temporary(2);
    let sum = (isWide ? addLongs : addWords)(d, part, c);
    if (usesCarry) sum = withCarry(x, part, c, 0, readsCarry);
    if (x.has("sat")) sum = mapWords(d, [part, c], (a, b) => saturate(a + b));
    return sequence([product(x, part), sum]);
  };

/** Both `mul24` and `mad24`. */
export const multiply24: Decode = (x) => {
  const [signed, isHigh, saturates, adds] = [isSigned(x.type), x.has("hi"), x.has("sat"), x.operands.length > 3];
  return mapIntegers(x, (a, b, c) => {
    const whole = extendBits(a, 24, signed) * extendBits(b, 24, signed);
    const sum = ((isHigh ? Math.floor(whole / 0x10000) : whole) | 0) + (adds ? c : 0);
    return saturates ? saturate(sum) : sum;
  });
};

/** Division by zero gives all ones, as on the hardware. */
export const divideIntegers: Decode = (x) => {
  if (isLong(x)) return mapExact(x, (a, b) => (b === 0n ? -1n : a / b));
  return mapIntegers(x, isSigned(x.type) ? (a, b) => (b ? a / b : -1) : (a, b) => (b ? (a >>> 0) / (b >>> 0) : -1));
};

export const remainder: Decode = (x) => {
  if (isLong(x)) return mapExact(x, (a, b) => (b === 0n ? -1n : a % b));
  return mapIntegers(x, isSigned(x.type) ? (a, b) => (b ? a % b : -1) : (a, b) => (b ? (a >>> 0) % (b >>> 0) : -1));
};

export const absoluteInteger: Decode = (x) =>
  isLong(x) ? mapExact(x, (a) => (a < 0n ? -a : a)) : mapIntegers(x, Math.abs);

export const absoluteDifference: Decode = (x) => mapExact(x, (a, b, c) => c + (a < b ? b - a : a - b));

/** What to XOR into words so that comparing them as signed orders them as `type`. */
export const signBias = (type: ScalarType): number => (isSigned(type) ? 0 : 1 << 31);

export const extremeInteger =
  (isMinimum: boolean): Decode =>
  (x) => {
    if (isLong(x)) return mapExact(x, (a, b) => (a < b === isMinimum ? a : b));
    const bias = signBias(x.type);
    const floorsAtZero = x.has("relu");
    return mapIntegers(x, (a, b) => {
      const extreme = (a ^ bias) < (b ^ bias) === isMinimum ? a : b;
      return floorsAtZero && extreme < 0 ? 0 : extreme;
    });
  };

/** `dp4a` and `dp2a`, by the width of the first operand's parts. */
export const dotProduct =
  (bits: 8 | 16): Decode =>
  (x) => {
    const [isLeftSigned, isRightSigned] = x.types.map(isSigned);
    const skipped = x.has("hi") ? 16 : 0;
    return mapIntegers(x, (a, b, c) => {
      let sum = c;
      for (let part = 0; part * bits < 32; part++) {
        sum +=
          extendBits(a >> (part * bits), bits, isLeftSigned) * extendBits(b >> (skipped + part * 8), 8, isRightSigned);
      }
      return sum;
    });
  };
