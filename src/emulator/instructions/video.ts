import type { Operand } from "../../ptx/ast.ts";
import { isSigned } from "../../ptx/types.ts";
import { clamp, limitsOf } from "./bigints.ts";
import { countLimiter } from "./bits.ts";
import { extendBits, mapWords } from "./columns.ts";
import { holds, relations } from "./comparisons.ts";
import type { Decode, Decoder } from "./decoder.ts";

/** Works on exact values, whatever their width and sign. */
type Operation = (x: Decoder) => (a: number, b: number) => number;

export const videoOperations = {
  add: () => (a, b) => a + b,
  subtract: () => (a, b) => a - b,
  average: () => (a, b) => (a + b + (a + b >= 0 ? 1 : 0)) >> 1,
  difference: () => (a, b) => Math.abs(a - b),
  minimum: () => Math.min,
  maximum: () => Math.max,
  shiftLeft: (x) => (a, b) => a * 2 ** countLimiter(x)(b),
  shiftRight: (x) => (a, b) => Math.floor(a / 2 ** countLimiter(x)(b)),
  compare: (x) => {
    const relation = x.choose(relations) ?? 0;
    return (a, b) => holds(relation, a, b);
  },
} satisfies Record<string, Operation>;

const selectorOf = (operand: Operand): string => (operand.kind === "selection" ? operand.selector : "");
const isNegated = (operand: Operand): boolean => "negated" in operand && operand.negated;

/** The byte, half or whole word that an operand's selector names. */
function fieldOf(operand: Operand): { bits: number; shift: number } {
  const selector = selectorOf(operand);
  const bits = selector ? (selector[0] === "b" ? 8 : 16) : 32;
  return { bits, shift: bits * Number(selector[1] ?? 0) };
}

function readerOf(operand: Operand, signed: boolean): (word: number) => number {
  const { bits, shift } = fieldOf(operand);
  return (word) => (signed ? extendBits(word >> shift, bits, true) : extendBits(word >> shift, bits, false) >>> 0);
}

/** Whether the result and the two sources are signed. A comparison takes the first for its result. */
const signsOf = (x: Decoder): boolean[] =>
  x.types.length < 3 ? [x.type, ...x.types].map(isSigned) : x.types.map(isSigned);

const sourcesOf = (x: Decoder): number[] => x.operands.slice(1).map((operand) => x.source(operand));

const boundsOf = (x: Decoder, bits: number, signed: boolean): number[] =>
  x.has("sat") ? limitsOf(bits, signed).map(Number) : [-Infinity, Infinity];

export const scalarVideo =
  (operation: Operation): Decode =>
  (x) => {
    const [signed, ...sourceSigns] = signsOf(x);
    const [left, right] = sourceSigns.map((sign, index) => readerOf(x.operand(index + 1), sign));
    const { bits, shift } = fieldOf(x.operand(0));
    const field = (-1 >>> (32 - bits)) << shift;
    const [least, most] = boundsOf(x, bits, signed);
    const compute = operation(x);

    const second = x.choose({ add: (a: number, c: number) => (a | 0) + c, min: Math.min, max: Math.max });
    return mapWords(x.target(), sourcesOf(x), (a, b, c) => {
      const value = clamp(compute(left(a), right(b)), least, most);
      return second ? second(value, signed ? c : c >>> 0) : (c & ~field) | ((value << shift) & field);
    });
  };

export const videoMultiplyAdd: Decode = (x) => {
  const [, isLeftSigned, isRightSigned] = signsOf(x);
  const [, a, b, c] = x.operands;
  const [left, right] = [readerOf(a, isLeftSigned), readerOf(b, isRightSigned)];
  const [productSign, addendSign] = [isNegated(a) !== isNegated(b) ? -1n : 1n, isNegated(c) ? -1n : 1n];
  const signed = isLeftSigned || isRightSigned || productSign < 0n || addendSign < 0n;
  const [least, most] = limitsOf(32, signed);
  const [one, scale, saturates] = [x.has("po") ? 1n : 0n, x.choose({ shr7: 7n, shr15: 15n }) ?? 0n, x.has("sat")];
  return mapWords(x.target(), sourcesOf(x), (p, q, addend) => {
    const sum = productSign * BigInt(left(p)) * BigInt(right(q)) + addendSign * BigInt(signed ? addend : addend >>> 0);
    const scaled = (sum + one) >> scale;
    return Number(BigInt.asIntN(32, saturates ? clamp(scaled, least, most) : scaled));
  });
};

/** An operation on `count` parts at once. Selectors pick from the parts of both sources. */
export const simdVideo =
  (count: 2 | 4, operation: Operation): Decode =>
  (x) => {
    const bits = 32 / count;
    const [signed, isLeftSigned, isRightSigned] = signsOf(x);
    const [written, lefts, rights] = [0, 0, count].map((first, index) => {
      const digits = [...selectorOf(x.operand(index)).slice(1)].reverse().map(Number);
      return digits.length > 0 ? digits : Array.from({ length: count }, (_, part) => first + part);
    });
    const [least, most] = boundsOf(x, bits, signed);
    const [compute, accumulates] = [operation(x), x.has("add")];
    return mapWords(x.target(), sourcesOf(x), (a, b, c) => {
      const pick = (part: number, sign: boolean): number =>
        extendBits((part < count ? a : b) >> (part * bits), bits, sign);
      let result = c;
      for (const part of written) {
        const value = clamp(compute(pick(lefts[part], isLeftSigned), pick(rights[part], isRightSigned)), least, most);
        const field = ((1 << bits) - 1) << (part * bits);
        result = accumulates ? result + value : (result & ~field) | ((value << (part * bits)) & field);
      }
      return result;
    });
  };
