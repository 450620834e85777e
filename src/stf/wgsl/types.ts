import type { ArrayType } from "../../index.ts";

const ELEMENT_TYPES: Record<string, string | undefined> = {
  Float32Array: "f32",
  Int32Array: "i32",
  Uint32Array: "u32",
};

export const elementTypeOf = (type: ArrayType): string | undefined => ELEMENT_TYPES[type.name];

/** The distance between elements of a type in an array. Only types made of 32-bit numbers alone have one here. */
export function strideOf(type: string): number | undefined {
  const compact = type.replace(/\s/g, "");
  if (/^([fiu]32|atomic<[iu]32>)$/.test(compact)) return 4;
  const [, columns = 1, rows] = /^(?:vec|mat([234])x)([234])(?:[fiu]|<[fiu]32>)$/.exec(compact) ?? [];
  if (rows) return Number(columns) * (rows === "2" ? 8 : 16);
  const [, element, count] = /^array<(.+),(\d+)[iu]?>$/.exec(compact) ?? [];
  const stride = element && strideOf(element);
  return stride ? stride * Number(count) : undefined;
}
