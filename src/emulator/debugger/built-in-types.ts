import { type IntegerType, type SourceType, VOID } from "../../ptx/debug-info/source-types.ts";
import { bitsOf, isSigned, type ScalarType } from "../../ptx/types.ts";

const INTEGER_NAMES: Readonly<Record<number, string>> = {
  1: "char",
  2: "short",
  4: "int",
  8: "long long",
  16: "__int128",
};

export function integerType(size: number, signed: boolean): IntegerType {
  return { kind: "integer", name: `${signed ? "" : "unsigned "}${INTEGER_NAMES[size]}`, size, isSigned: signed };
}

export const INT = integerType(4, true);
export const LONG = integerType(8, true);
export const SIZE = integerType(8, false);
export const BOOL: SourceType = { kind: "bool", name: "bool", size: 1 };
export const FLOAT: SourceType = { kind: "float", name: "float", size: 4, format: "f32" };
export const DOUBLE: SourceType = { kind: "float", name: "double", size: 8, format: "f64" };

export function vectorType(name: "uint3" | "dim3"): SourceType {
  const type = integerType(4, false);
  const members = [..."xyz"].map((axis, index) => ({ name: axis, type, offset: 4 * index, isTransparent: false }));
  return { kind: "struct", name, size: 12, members };
}

/** Such as `unsigned long long` or `uint8_t`. */
export function builtInType(name: string): SourceType | undefined {
  const other = [VOID, BOOL, FLOAT, DOUBLE, { ...SIZE, name: "size_t" }].find((type) => type.name === name);
  if (other) return other;
  const [, unsigned, bits] = /^(u?)int(8|16|32|64)_t$/.exec(name) ?? [];
  if (bits) return { ...integerType(Number(bits) / 8, !unsigned), name };
  const words = name.split(" ");
  if (!words.every((word) => /^(?:char|short|int|long|signed|unsigned)$/.test(word))) return undefined;
  const size = words.includes("char") ? 1 : words.includes("short") ? 2 : words.includes("long") ? 8 : 4;
  return integerType(size, !words.includes("unsigned"));
}

/** Plain bits count as signed, since compilers keep an `int` in them. */
export function registerType(type: ScalarType): SourceType {
  if (type === "pred") return BOOL;
  const size = bitsOf(type) / 8;
  if (type === "f16" || type === "bf16" || type === "f32" || type === "f64")
    return { kind: "float", name: type, size, format: type };
  return { kind: "integer", name: type, size, isSigned: isSigned(type) || /^b\d/.test(type) };
}
