import { bitsOf, isSigned } from "../../ptx/types.ts";
import { countBits, lanesWhere, mergeBits } from "../machine/lanes.ts";
import type { Step } from "../machine/state.ts";
import { mapExact } from "./bigints.ts";
import {
  combineBits,
  copy,
  eachWord,
  extendBits,
  mapWords,
  sequence,
  shiftLeft,
  shiftLongLeft,
  shiftLongRight,
  shiftRight,
} from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { isLong, mapIntegers } from "./integers.ts";
import { HIGH, wordsOf } from "./layout.ts";

/** The masks that make `combineBits` each operation. */
export const logicMasks = { and: [-1, 0], or: [-1, -1], xor: [0, -1] } as const;
export type Logic = (typeof logicMasks)[keyof typeof logicMasks];

export const applyLogic = ([both, either]: Logic, a: number, b: number): number => (a & b & both) ^ ((a ^ b) & either);

function combine(x: Decoder, logic: Logic, second?: number): Step {
  const d = x.target();
  const read = (index: number): number => (x.type === "pred" ? x.predicate(index) : x.source(index));
  const [a, b] = [read(1), second ?? read(2)];
  if (x.type === "pred") return ({ words }, mask) => mergeBits(words, d, mask, applyLogic(logic, words[a], words[b]));
  return eachWord(wordsOf(x.type), (at) => combineBits(d + at, a + at, b + at, logic[0], logic[1]));
}

export const bitwise =
  (logic: Logic): Decode =>
  (x) =>
    combine(x, logic);

export const invert: Decode = (x) => combine(x, logicMasks.xor, x.layout.constant(-1n, 2));

export const logicalNot: Decode = (x) => mapExact(x, (a) => (a === 0n ? 1n : 0n));

export const lookUpLogic: Decode = (x) => {
  const table = x.immediate(4) ?? 0;
  const [result, flag] = x.pair();
  const d = x.target(result);
  const step = mapWords(d, [x.source(1), x.source(2), x.source(3)], (a, b, c) => {
    let bits = 0;
    for (let row = 0; row < 8; row++) {
      if ((table >> row) & 1) bits |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return bits;
  });
  const logic = x.choose<Logic>(logicMasks);
  if (!flag || !logic) return step;
  const [p, q] = [x.target(flag), x.predicate(5)];
  const setFlag: Step = ({ words }, mask) => {
    const nonzero = lanesWhere(mask, (l) => words[d + l] !== 0);
    mergeBits(words, p, mask, applyLogic(logic, nonzero, words[q]));
  };
  return sequence([step, setFlag]);
};

export const shiftUp: Decode = (x) =>
  (isLong(x) ? shiftLongLeft : shiftLeft)(x.target(), x.source(1), x.source(2, "u32"));

export const shiftDown: Decode = (x) =>
  (isLong(x) ? shiftLongRight : shiftRight)(x.target(), x.integer(1), x.source(2, "u32"), isSigned(x.type));

/** A count of bits under `.clamp` or `.wrap`. */
export const countLimiter = (x: Decoder): ((count: number) => number) =>
  x.has("wrap") ? (count) => count & 31 : (count) => (count & ~31 ? 32 : count);

export const funnelShift: Decode = (x) => {
  const [limit, isLeft] = [countLimiter(x), x.has("l")];
  return mapIntegers(x, (low, high, count) => {
    const right = isLeft ? 32 - limit(count) : limit(count);
    return right === 0 ? low : right === 32 ? high : (low >>> right) | (high << (32 - right));
  });
};

/** A function of a value's low and high word; a 32-bit value's high word is zero. */
function mapHalves(x: Decoder, compute: (low: number, high: number) => number): Step {
  const a = x.source(1);
  return mapWords(x.target(), [a, isLong(x) ? a + HIGH : x.constant(0)], compute);
}

/** The position of the highest set bit, or -1. */
const highestBit = (low: number, high: number): number => (high ? 63 - Math.clz32(high) : 31 - Math.clz32(low));

export const populationCount: Decode = (x) => mapHalves(x, (low, high) => countBits(low) + countBits(high));

export const leadingZeros: Decode = (x) => {
  const top = bitsOf(x.type) - 1;
  return mapHalves(x, (low, high) => top - highestBit(low, high));
};

export const findHighestBit: Decode = (x) => {
  const [top, signed, givesShift] = [bitsOf(x.type) - 1, isSigned(x.type), x.has("shiftamt")];
  return mapHalves(x, (low, high) => {
    const sign = signed ? (top > 31 ? high : low) >> 31 : 0;
    const position = highestBit(low ^ sign, top > 31 ? high ^ sign : 0);
    return givesShift && position >= 0 ? top - position : position;
  });
};

export const findNthSetBit: Decode = (x) =>
  mapIntegers(x, (bits, base, offset) => {
    if (base & ~31) return -1;
    if (offset === 0) return (bits >> base) & 1 ? base : -1;
    let left = Math.abs(offset);
    for (let position = base; position >= 0 && position < 32; position += Math.sign(offset)) {
      if ((bits >> position) & 1 && --left === 0) return position;
    }
    return -1;
  });

function reverse(word: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((word >> bit) & 1);
  return reversed;
}

export const reverseBits: Decode = (x) => {
  const [d, a] = [x.target(), x.source(1)];
  if (!isLong(x)) return mapWords(d, [a], reverse);
  const low = x.prepared(1, (column) => copy(column, a));
  return sequence([mapWords(d, [a + HIGH], reverse), mapWords(d + HIGH, [low], reverse)]);
};

/** `length` ones from bit `start` up, as far as they fit a word. */
const fieldMask = (start: number, length: number): number =>
  start > 31 || length === 0 ? 0 : (-1 >>> (32 - Math.min(length, 32))) << start;

/** The hardware takes only the low byte of a position or length in 32 bits, but the whole word in 64. */
const fieldLimit = (count: bigint): number => Math.min(Number(count), 64);

export const extractField: Decode = (x) => {
  const signed = isSigned(x.type);
  if (isLong(x)) {
    const extend = signed ? BigInt.asIntN : BigInt.asUintN;
    return mapExact(x, (a, start, length) => extend(fieldLimit(length), a >> BigInt(fieldLimit(start))), x.type, [
      x.type,
      "u32",
      "u32",
    ]);
  }
  // NVIDIA's assembler takes the sign to be set when a constant field lies wholly above the word.
  if (signed && ((x.immediate(2) ?? 0) & 255) > 31 && (x.immediate(3) ?? 0) & 255)
    return copy(x.target(), x.constant(-1));
  return mapIntegers(x, (a, b, c) => {
    const [start, length] = [b & 255, Math.min(c & 255, 32)];
    const shifted = signed ? a >> Math.min(start, 31) : start > 31 ? 0 : a >>> start;
    return length === 0 ? 0 : extendBits(shifted, length, signed);
  });
};

export const insertField: Decode = (x) => {
  if (!isLong(x))
    return mapIntegers(x, (a, b, start, length) => b ^ ((b ^ (a << start)) & fieldMask(start & 255, length & 255)));
  const insert = (a: bigint, b: bigint, start: bigint, length: bigint): bigint => {
    const shift = BigInt(fieldLimit(start));
    return b ^ ((b ^ (a << shift)) & (BigInt.asUintN(fieldLimit(length), -1n) << shift));
  };
  return mapExact(x, insert, x.type, [x.type, x.type, "u32", "u32"]);
};

export const extendField: Decode = (x) => {
  const [limit, signed] = [countLimiter(x), isSigned(x.type)];
  return mapIntegers(x, (a, bits) => (limit(bits) === 0 ? 0 : extendBits(a, limit(bits), signed)));
};

export const makeMask: Decode = (x) => {
  const limit = countLimiter(x);
  return mapIntegers(x, (start, length) => fieldMask(limit(start), limit(length)));
};

/** The selectors that each mode's two control bits stand for. */
const permutations = {
  f4e: [0x3210, 0x4321, 0x5432, 0x6543],
  b4e: [0x5670, 0x6701, 0x7012, 0x0123],
  rc8: [0x0000, 0x1111, 0x2222, 0x3333],
  ecl: [0x3210, 0x3211, 0x3222, 0x3333],
  ecr: [0x0000, 0x1110, 0x2210, 0x3210],
  rc16: [0x1010, 0x3232, 0x1010, 0x3232],
};

export const permuteBytes: Decode = (x) => {
  const mode = x.choose(permutations);
  return mapIntegers(x, (a, b, c) => {
    const selectors = mode ? mode[c & 3] : c;
    let result = 0;
    for (let byte = 0; byte < 4; byte++) {
      const selector = selectors >> (4 * byte);
      const chosen = (selector & 4 ? b : a) << (24 - 8 * (selector & 3));
      result |= ((selector & 8 ? chosen >> 31 : chosen) >>> 24) << (8 * byte);
    }
    return result;
  });
};
