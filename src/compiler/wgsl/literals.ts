import { floatOf } from "../ir/builder.ts";
import type { Type } from "../ir/types.ts";

export const wgslTypes: Readonly<Record<Type, string>> = {
  void: "",
  bool: "bool",
  u32: "u32",
  f32: "f32",
  u64: "vec2u",
  u32x4: "vec4u",
  // Some Adreno drivers refuse arrays as values.
  u32x8: "EightWords",
};

export function joinWords(type: Type, words: readonly string[]): string {
  if (type === "u32") return words[0];
  const parts = type === "u32x8" ? [words.slice(0, 4), words.slice(4)].map((half) => joinWords("u32x4", half)) : words;
  return `${wgslTypes[type]}(${parts.join(", ")})`;
}

export const u32Literal = (word: number): string => (word < 0x10000 ? `${word}u` : `0x${word.toString(16)}u`);

/** Undefined for what has no safe spelling: infinities, NaN, denormals and minus zero. */
export function f32Literal(bits: number): string | undefined {
  const exponent = (bits >>> 23) & 0xff;
  if (bits !== 0 && (exponent === 0 || exponent >= 0xfe)) return undefined;
  const number = floatOf(bits);
  let digits = 1;
  while (Math.fround(Number(number.toPrecision(digits))) !== number) digits++;
  return `${Number(number.toPrecision(digits))}f`;
}
