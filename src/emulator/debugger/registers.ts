import type { Register } from "../../ptx/ast.ts";
import { bitsOf, isFloat, isSigned, type ScalarType } from "../../ptx/types.ts";
import { formatOf } from "../instructions/float-lanes.ts";
import { HIGH, wordsOf } from "../instructions/layout.ts";
import { decodeFloat, fromWords } from "../numbers/formats.ts";

export interface RegisterValue {
  readonly name: string;
  readonly type: ScalarType;
  readonly bits: bigint;
  /** The bits as `type`. Plain bits read as unsigned, and integers of 64 bits or more are bigints. */
  readonly value: number | bigint | boolean;
}

function interpret(bits: bigint, type: ScalarType): RegisterValue["value"] {
  if (type === "pred") return bits === 1n;
  const [low, high] = [bits, bits >> 32n].map((part) => Number(BigInt.asIntN(32, part)));
  if (type === "f64") return fromWords(low, high);
  if (isFloat(type) && !type.endsWith("x2")) return decodeFloat(formatOf(type === "tf32" ? "f32" : type), low);
  const whole = isSigned(type) ? BigInt.asIntN(bitsOf(type), bits) : bits;
  return bitsOf(type) > 32 ? whole : Number(whole);
}

export function readRegister(bank: Int32Array, column: number, lane: number, { name, type }: Register): RegisterValue {
  let bits = 0n;
  for (let word = wordsOf(type) - 1; word >= 0; word--) {
    bits = (bits << 32n) | BigInt((type === "pred" ? bank[column] >> lane : bank[column + word * HIGH + lane]) >>> 0);
  }
  bits = BigInt.asUintN(bitsOf(type), bits);
  return { name, type, bits, value: interpret(bits, type) };
}
