/** Floating-point arithmetic and conversions. */
import { invalid, unsupported } from "../refusal.ts";
import { type FloatFormat, floatTypes } from "../types.ts";
import { type Bits, constant, resize, resizePart, single, widthOf } from "./bits.ts";
import type { Code, Part } from "./code.ts";
import { binary, compare, countLeadingZeros, isNegative, negatedIf } from "./integers.ts";

const scratch = new DataView(new ArrayBuffer(8));

export const bitsOfFormat = (format: FloatFormat): number => floatTypes[format].bits;

export const isHalf = (format: FloatFormat): boolean => bitsOfFormat(format) === 16;

export function doubleBits(value: number): bigint {
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

/** A value as an instruction on 16-bit registers takes it, and the reverse. */
export const narrow = (code: Code, part: Part): string =>
  typeof part === "bigint" ? code.inRegister(16, part) : code.compute(16, "cvt.u16.u32", part);
export const widen = (code: Code, register: string): string => code.compute(32, "cvt.u32.u16", register);

export function floatOperand(code: Code, format: FloatFormat, part: Part): string {
  if (isHalf(format)) return narrow(code, part);
  if (typeof part === "string") return part;
  const digits = part.toString(16).toUpperCase();
  return format === "f32" ? `0f${digits.padStart(8, "0")}` : `0d${digits.padStart(16, "0")}`;
}

export class Floats {
  private readonly code: Code;
  /** Whether the function flushes `f32` denormals. */
  private readonly flushes: boolean;

  constructor(code: Code, flushes: boolean) {
    this.code = code;
    this.flushes = flushes;
  }

  /** An instruction whose operands and result have one format. `head` is its mnemonic up to the type. */
  apply(head: string, format: FloatFormat, ...parts: Part[]): Part {
    const operands = parts.map((part) => floatOperand(this.code, format, part));
    const [opcode, nan = ""] = head.split(/(?=\.NaN)/);
    return this.result(format, `${opcode}${this.flush(format)}${nan}.${format}`, ...operands);
  }

  /** For what PTX lacks in 16 bits. A `float` has enough digits that rounding twice changes nothing. */
  inSingle(format: FloatFormat, parts: Part[], compute: (format: "f32" | "f64", parts: Part[]) => Part): Part {
    if (format === "f32" || format === "f64") return compute(format, parts);
    const widened = parts.map((part) => this.convert(part, format, "f32"));
    return this.convert(compute("f32", widened), "f32", format);
  }

  negate(format: FloatFormat, part: Part): Part {
    const sign = 1n << BigInt(bitsOfFormat(format) - 1);
    return typeof part === "bigint" ? part ^ sign : this.apply("neg", format, part);
  }

  /** `predicate` is one of `fcmp`'s. */
  compare(predicate: string, format: FloatFormat, ...parts: Part[]): Part {
    if (predicate === "true" || predicate === "false") return BigInt(predicate === "true");
    if (format === "bf16")
      return this.compare(predicate, "f32", ...parts.map((part) => this.convert(part, format, "f32")));
    const [, ordering, order] =
      /^([ou])(eq|ne|[lg][te]|(?<=o)rd|(?<=u)no)$/.exec(predicate) ?? invalid("unknown comparison");
    const relation = order === "rd" ? "num" : order === "no" ? "nan" : ordering === "u" ? `${order}u` : order;
    const operands = parts.map((part) => floatOperand(this.code, format, part));
    return this.code.compute(1, `setp.${relation}${this.flush(format)}.${format}`, ...operands);
  }

  convert(part: Part, from: FloatFormat, to: FloatFormat): Part {
    if (from === to) return part;
    if (from === "bf16" && to === "f64") return this.convert(this.convert(part, from, "f32"), "f32", to);
    const rounding = bitsOfFormat(to) > bitsOfFormat(from) ? "" : ".rn";
    const flush = isHalf(from) || isHalf(to) ? "" : this.flush("f32");
    return this.result(to, `cvt${rounding}${flush}.${to}.${from}`, floatOperand(this.code, from, part));
  }

  /** `mode` is a rounding to an integer, such as `rmi`. */
  round(mode: string, format: FloatFormat, part: Part): Part {
    return this.inSingle(format, [part], (wide, [value]) =>
      this.result(wide, `cvt.${mode}${this.flush(wide)}.${wide}.${wide}`, floatOperand(this.code, wide, value)),
    );
  }

  fromInteger(value: Bits, isSigned: boolean, format: FloatFormat): Part {
    if (value.bits > 64) return this.fromWide(value, isSigned, format);
    const bits = value.bits <= 32 ? 32 : 64;
    const source = this.code.inRegister(bits, resize(this.code, value, bits, isSigned).parts[0]);
    return this.result(format, `cvt.rn.${format}.${isSigned ? "s" : "u"}${bits}`, source);
  }

  /** Out of range, 32 and 64 bits saturate, and narrower results are the low bits of that, as with nvcc. */
  toInteger(part: Part, format: FloatFormat, bits: number, isSigned: boolean, mode = "rzi"): Bits {
    const { code } = this;
    if (format === "bf16") return this.toInteger(this.convert(part, format, "f32"), "f32", bits, isSigned, mode);
    if (bits > 64) return this.toWide(this.convert(part, format, "f64"), bits);
    const width = bits <= 32 ? 32 : 64;
    const mnemonic = `cvt.${mode}${this.flush(format)}.${isSigned ? "s" : "u"}${width}.${format}`;
    return single(bits, resizePart(code, code.compute(width, mnemonic, floatOperand(code, format, part)), width, bits));
  }

  /** Rounds the leading 64 bits, with all that follows them folded into the last, and scales the result. */
  private fromWide(value: Bits, isSigned: boolean, format: FloatFormat): Part {
    const { code } = this;
    checkConvertible(value.bits);
    const isBelowZero = isSigned ? isNegative(code, value) : 0n;
    const magnitude = resize(code, isSigned ? negatedIf(code, isBelowZero, value) : value, 128);
    const excess = code.compute(32, "sub.s32", 64, countLeadingZeros(code, single(64, magnitude.parts[1])));
    const shift = resize(code, single(32, excess), 128);
    const leading = binary(code, "lshr", magnitude, shift);
    const isInexact = compare(code, "ne", binary(code, "shl", leading, shift), magnitude);
    const sticky = code.compute(64, "or.b64", leading.parts[0], resizePart(code, isInexact, 1, 64));
    const rounded = this.convert(
      this.fromInteger(single(64, sticky), false, format === "f16" ? "f32" : format),
      format === "f16" ? "f32" : format,
      "f64",
    );
    const exponent = code.compute(64, "shl.b64", code.compute(64, "add.s64", shift.parts[0], 1023), 52);
    const sign = code.compute(64, "shl.b64", resizePart(code, isBelowZero, 1, 64), 63);
    return this.convert(
      this.apply("mul.rn", "f64", rounded, code.compute(64, "or.b64", exponent, sign)),
      "f64",
      format,
    );
  }

  private toWide(double: Part, bits: number): Bits {
    const { code } = this;
    checkConvertible(bits);
    const magnitude = this.apply("abs", "f64", double);
    const high = this.round("rzi", "f64", this.apply("mul.rn", "f64", magnitude, doubleBits(2 ** -64)));
    const low = this.apply("fma.rn", "f64", high, doubleBits(-(2 ** 64)), magnitude);
    const parts = [low, high].map((limb) => this.toInteger(limb, "f64", 64, false).parts[0]);
    const isBelowZero = compare(code, "slt", single(64, double), constant(64, 0));
    return resize(code, negatedIf(code, isBelowZero, { bits: 128, parts }), bits);
  }

  private flush(format: FloatFormat): string {
    return this.flushes && format === "f32" ? ".ftz" : "";
  }

  private result(format: FloatFormat, mnemonic: string, ...operands: string[]): Part {
    const { code } = this;
    if (isHalf(format)) return widen(code, code.compute(16, mnemonic, ...operands));
    return code.compute(widthOf(bitsOfFormat(format)), mnemonic, ...operands);
  }
}

function checkConvertible(bits: number): void {
  if (bits > 128)
    unsupported(`an integer of ${bits} bits cannot be converted to or from a float`, "use 128 bits or fewer");
}
