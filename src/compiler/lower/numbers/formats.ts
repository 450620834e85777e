/** The formats and roundings that an instruction names. */
import type { Instruction } from "../../../ptx/ast.ts";
import type { ScalarType } from "../../../ptx/types.ts";
import { partOf } from "../../idioms/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import { type Arithmetic, BF16, F16, F32, F64, type Format, Rounding } from "../../ir/formats.ts";
import type { Value } from "../../ir/ir.ts";
import { chosen } from "./operands.ts";

const formats: Partial<Record<ScalarType, Format>> = { f16: F16, f16x2: F16, bf16: BF16, bf16x2: BF16, f64: F64 };

/** The format of a type that has arithmetic, or of each of its halves. */
export const formatOf = (type: ScalarType): Format => formats[type] ?? F32;

const roundings = { rn: 0, rz: 1, rm: 2, rp: 3, rna: 4 };
const integerRoundings = { rni: 0, rzi: 1, rmi: 2, rpi: 3 };

export const roundingOf = (instruction: Instruction): number => chosen(instruction, roundings) ?? Rounding.nearest;
export const integerRoundingOf = (instruction: Instruction): number | undefined =>
  chosen(instruction, integerRoundings);

export const arithmeticOf = ({ opcode }: Instruction): Arithmetic =>
  opcode === "mad" ? "fma" : (opcode as Arithmetic);

/** The bit patterns in a register: two for a packed type, otherwise one. */
export function lanesOf(b: Builder, type: ScalarType, value: Value): Value[] {
  return type.endsWith("x2") ? [0, 1].map((at) => partOf(b, value, at, 16)) : [b.asBits(value)];
}
