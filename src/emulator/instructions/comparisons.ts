import { bitsOf, isFloat, type ScalarType } from "../../ptx/types.ts";
import { mergeBits } from "../machine/lanes.ts";
import type { Step, Warp } from "../machine/state.ts";
import { encodeFloat } from "../numbers/formats.ts";
import { applyLogic, type Logic, logicMasks } from "./bits.ts";
import { eachWord, select } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { formatOf, shiftsOf, sources } from "./float-lanes.ts";
import { signBias } from "./integers.ts";
import { wordsOf } from "./layout.ts";

/** The outcomes for which each relation holds: less is 1, equal 2, greater 4 and unordered 8. */
// biome-ignore format: a table
export const relations = {
  lt: 1, eq: 2, le: 3, gt: 4, ne: 5, ge: 6, num: 7, nan: 8, ltu: 9, equ: 10, leu: 11, gtu: 12, neu: 13, geu: 14,
  lo: 1, ls: 3, hi: 4, hs: 6,
};

export const holds = (relation: number, a: number, b: number): number =>
  (relation >> (a < b ? 0 : a === b ? 1 : a > b ? 2 : 3)) & 1;

/** The lanes for which a comparison holds, active or not. */
type Test = (warp: Warp) => number;

function compareWords(relation: number, a: number, b: number, bias: number): Test {
  const held = { relation, a, b };
  return ({ words: r }) => {
    const { relation, a, b } = held;
    let lanes = 0;
    for (let l = 0; l < 32; l++) {
      const left = r[a + l] ^ bias;
      const right = r[b + l] ^ bias;
      lanes |= ((relation >> (+(left >= right) + +(left > right))) & 1) << l;
    }
    return lanes;
  };
}

/** A packed type has a second test, of the upper halves. */
type Tests = [Test, Test?];

function testsOf(x: Decoder, relation: number, type: ScalarType, a: number, b: number): Tests {
  if (isFloat(type)) {
    const [format, flushes] = [formatOf(type), x.has("ftz")];
    const [lower, upper] = shiftsOf(type).map(
      (shift): Test =>
        (warp) => {
          const left = sources[0].load(warp, a, format, shift, flushes);
          const right = sources[1].load(warp, b, format, shift, flushes);
          let lanes = 0;
          for (let l = 0; l < 32; l++) lanes |= holds(relation, left[l], right[l]) << l;
          return lanes;
        },
    );
    return [lower, upper];
  }
  if (bitsOf(type) < 64) return [compareWords(relation, a, b, signBias(type))];
  const low = compareWords(relation, a, b, signBias("u32"));
  const high = compareWords(relation & ~relations.eq, a + 32, b + 32, signBias(type));
  const sameHigh = compareWords(relations.eq, a + 32, b + 32, 0);
  return [(warp) => high(warp) | (sameHigh(warp) & low(warp))];
}

function comparison(x: Decoder, type: ScalarType): Tests {
  const read = (index: number): number => (isFloat(type) ? x.source(index, type) : x.integer(index, type));
  return testsOf(x, x.choose(relations) ?? 0, type, read(1), read(2));
}

/** Joins lanes with the instruction's predicate operand, if it has one. */
function joinerOf(x: Decoder): (words: Int32Array, lanes: number) => number {
  const logic = x.choose<Logic>(logicMasks);
  if (!logic) return (_, lanes) => lanes;
  const c = x.predicate(3);
  return (words, lanes) => applyLogic(logic, lanes, words[c]);
}

export const setPredicate: Decode = (x) => {
  const [test, upperTest] = comparison(x, x.type);
  const [first, second] = x.pair();
  const p = x.target(first);
  if (!second && x.operands.length === 3) return (warp, mask) => mergeBits(warp.words, p, mask, test(warp));
  const q = second ? x.target(second) : x.temporary();
  const join = joinerOf(x);
  return (warp, mask) => {
    const { words } = warp;
    const lanes = test(warp);
    const others = join(words, upperTest ? upperTest(warp) : ~lanes);
    mergeBits(words, p, mask, join(words, lanes));
    mergeBits(words, q, mask, others);
  };
};

export const setValue: Decode = (x) => {
  const [test, upperTest] = comparison(x, x.types[1]);
  const [d, join] = [x.target(), joinerOf(x)];
  const truth = isFloat(x.type) ? encodeFloat(formatOf(x.type), 1) : upperTest ? 0xffff : -1;
  return (warp, mask) => {
    const { words } = warp;
    const lower = join(words, test(warp));
    const upper = upperTest ? join(words, upperTest(warp)) : 0;
    for (let l = 0; l < 32; l++) {
      if ((mask >> l) & 1) words[d + l] = (((lower >> l) & 1) * truth) | ((((upper >> l) & 1) * truth) << 16);
    }
  };
};

function choose(x: Decoder, predicate: number): Step {
  const [d, a, b] = [x.target(), x.source(1), x.source(2)];
  return eachWord(wordsOf(x.type), (at) => select(d + at, a + at, b + at, predicate));
}

export const selectByPredicate: Decode = (x) => choose(x, x.predicate(3));

export const selectBySign: Decode = (x) => {
  const [test] = testsOf(x, relations.ge, x.types[1], x.source(3, "b32"), x.constant(0));
  return choose(
    x,
    x.prepared(1, (word) => (warp, mask) => mergeBits(warp.words, word, mask, test(warp))),
  );
};
