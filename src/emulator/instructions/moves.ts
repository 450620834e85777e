import { LOCAL_WINDOW, PARAM_WINDOW, SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { Operand } from "../../ptx/ast.ts";
import { bitsOf, type ScalarType } from "../../ptx/types.ts";
import { mergeBits, mergeTest } from "../machine/lanes.ts";
import type { Step } from "../machine/state.ts";
import { copy, copyValue, extend, mapWords, sequence } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { HIGH, wordsOf } from "./layout.ts";

/** Each element of a vector that is part of a scalar, with its column's distance from the scalar's and its shift. */
function partsOf(x: Decoder, index: number): { element: Operand; bits: number; at: number; shift: number }[] {
  const elements = x.elements(index);
  const bits = bitsOf(x.type) / elements.length;
  return elements.map((element, part) => ({
    element,
    bits,
    at: ((part * bits) >> 5) * HIGH,
    shift: (part * bits) & 31,
  }));
}

function pack(x: Decoder): Step {
  const d = x.target();
  return sequence(
    partsOf(x, 1).map(({ element, bits, at, shift }) => {
      const a = x.source(element, `b${bits}` as ScalarType);
      if (shift === 0) return copyValue(d + at, a, Math.ceil(bits / 32));
      return mapWords(d + at, [d + at, a], (below, part) => (below & ~(-1 << shift)) | (part << shift));
    }),
  );
}

function unpack(x: Decoder): Step {
  const a = x.source(1);
  return sequence(
    partsOf(x, 0).map(({ element, bits, at, shift }) =>
      bits < 32
        ? extend(x.target(element), a + at, bits, false, shift)
        : copyValue(x.target(element), a + at, bits / 32),
    ),
  );
}

export const move: Decode = (x) => {
  if (x.type === "pred") {
    const [d, a] = [x.target(), x.predicate(1)];
    return ({ words }, mask) => mergeBits(words, d, mask, words[a]);
  }
  const [targets, values] = [x.elements(0), x.elements(1)];
  if (targets.length !== values.length) return targets.length === 1 ? pack(x) : unpack(x);
  const words = wordsOf(x.type);
  if (values.length === 1) return copyValue(x.target(targets[0]), x.source(values[0]), words);
  // A vector may be moved onto its own elements in another order.
  const staged = values.map((value) => x.prepared(words, (column) => copyValue(column, x.source(value), words)));
  return sequence(staged.map((column, index) => copyValue(x.target(targets[index]), column, words)));
};

/** The high word of the generic addresses in each space but the global one. */
const windowsOf = (x: Decoder): Readonly<Record<string, number>> => ({
  shared: SHARED_WINDOW,
  local: LOCAL_WINDOW,
  param: PARAM_WINDOW,
  const: x.executable.linked.constants.id,
});

export const convertAddress: Decode = (x) => {
  const [d, a] = [x.target(), x.source(1)];
  if (x.space === "global") return copyValue(d, a, 2);
  // An address a little before its window, as a loop may start from, has borrowed from the high word.
  const window = x.has("to") ? 0 : (x.choose(windowsOf(x)) ?? 0);
  return sequence([copy(d, a), mapWords(d + HIGH, [d], (low) => window + (low >> 31))]);
};

export const testSpace: Decode = (x) => {
  const windows = windowsOf(x);
  const operand = x.operand(1);
  const isShort = operand.kind === "register" && bitsOf(operand.register.type) < 64;
  const [p, high] = [x.target(), isShort ? x.constant(0) : x.source(1, "u64") + HIGH];
  const window = x.choose(windows);
  const isInside = (id: number): boolean =>
    window === undefined ? id !== SHARED_WINDOW && id !== LOCAL_WINDOW : id === window;
  return ({ words }, mask) => mergeTest(words, p, mask, (l) => isInside(words[high + l]));
};
