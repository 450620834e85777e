/** The arguments of the linear algebra algorithms, checked and spelled as the structs of `blas_common.cuh`. */
import type { Struct, StructField } from "../../runtime/arguments.ts";
import { checkInteger, describe } from "../../runtime/checks.ts";
import { UsageError } from "../../runtime/errors.ts";
import type { ArrayType } from "../../runtime/host-data.ts";
import type { Kernel } from "../../runtime/kernel.ts";
import { DeviceArray } from "../../runtime/memory.ts";
import { type Call, overlap } from "../call.ts";

export const BLOCK = 256;
export const REAL_TYPES: readonly ArrayType[] = [Float32Array, Float64Array];
const MAX_INT = 2 ** 31 - 1;

export type RealArray = DeviceArray<Float32Array> | DeviceArray<Float64Array>;
/** A number, or the first element of an array, which is read when the command runs. */
export type Factor = number | RealArray;

export const suffixOf = ({ type }: DeviceArray): string => `f${8 * type.BYTES_PER_ELEMENT}`;
export const checkSize = (name: string, value: unknown, minimum = 0): number =>
  checkInteger(name, value, minimum, MAX_INT);
export const integers = (...values: number[]): StructField[] => values.map((i32) => ({ i32 }));

/** A factor that lies among the `results` is copied first, or some threads would read it after others had changed it. */
export function checkFactor(call: Call, name: string, value: Factor, type: ArrayType, ...results: Operand[]): Factor {
  if (typeof value === "number") return value;
  if (!(value instanceof DeviceArray))
    throw new UsageError(`${name} must be a number or a device array, not ${describe(value)}`);
  const element = call.array(name, value as DeviceArray, [type], 1).subarray(0, 1);
  if (!results.some(({ array }) => overlap(array, element))) return element as RealArray;
  const copy = call.scratch(type, 1);
  call.copy(copy, element);
  return copy as RealArray;
}

/** The kernel needs a pointer either way. A number borrows that of `bound`, which costs no further binding. */
export function factorStruct(factor: Factor, bound: DeviceArray): Struct {
  const value = typeof factor === "number" ? factor : 0;
  const typed = bound.type.BYTES_PER_ELEMENT === 8 ? { f64: value } : { f32: value };
  return { struct: typeof factor === "number" ? [bound, typed, { i32: 0 }] : [factor, typed, { i32: 1 }] };
}

/** One or more matrices. `array` ends with their last element. */
export interface Matrices {
  readonly array: DeviceArray;
  readonly batches: number;
  readonly rows: number;
  readonly columns: number;
  readonly rowStride: number;
  readonly columnStride: number;
  readonly batchStride: number;
}

export interface MatrixLayout {
  readonly rows: number;
  readonly columns: number;
  /** It is kept as `columns` rows. */
  readonly isTransposed?: boolean;
  readonly leading?: number;
  readonly batches?: number;
  readonly stride?: number;
}

export const transposed = (matrices: Matrices): Matrices => ({
  ...matrices,
  rows: matrices.columns,
  columns: matrices.rows,
  rowStride: matrices.columnStride,
  columnStride: matrices.rowStride,
});

export const elementsOf = ({ batches, rows, columns }: Matrices): number => batches * rows * columns;

/** `name` is a letter, as in `lda` and `strideA`. */
export function checkMatrices(
  call: Call,
  name: string,
  value: DeviceArray,
  types: readonly ArrayType[],
  layout: MatrixLayout,
): Matrices {
  const { isTransposed, batches = 1 } = layout;
  const [rows, columns] = isTransposed ? [layout.columns, layout.rows] : [layout.rows, layout.columns];
  const rowStride = checkSize(`ld${name}`, layout.leading ?? columns, columns);
  const batchStride = batches > 1 ? checkSize(`stride${name.toUpperCase()}`, layout.stride ?? rows * rowStride) : 0;
  const span = batches * rows * columns && (batches - 1) * batchStride + (rows - 1) * rowStride + columns;
  const array = call.array(name, value, types, span).subarray(0, span);
  const kept = { array, batches, rows, columns, rowStride, columnStride: 1, batchStride };
  return isTransposed ? transposed(kept) : kept;
}

export const matricesStruct = ({ array, rowStride, columnStride, batchStride }: Matrices): Struct => ({
  struct: [array, ...integers(rowStride, columnStride, batchStride)],
});

/** `array` ends with the last element in memory, which is the first of a vector whose increment is negative. */
export interface Vector {
  readonly array: DeviceArray;
  readonly length: number;
  readonly increment: number;
}

export const checkIncrement = (name: string, value: number = 1): number =>
  checkInteger(`inc${name.toUpperCase()}`, value, -MAX_INT, MAX_INT);

export function checkVector(
  call: Call,
  name: string,
  value: DeviceArray,
  types: readonly ArrayType[],
  length: number,
  givenIncrement: number | undefined,
): Vector {
  const increment = checkIncrement(name, givenIncrement);
  const span = length && (length - 1) * Math.abs(increment) + 1;
  return { array: call.array(name, value, types, span).subarray(0, span), length, increment };
}

export const vectorStruct = ({ array, increment }: Vector): Struct => ({
  struct: [array, ...integers(increment < 0 ? array.length - 1 : 0, increment)],
});

type Operand = Matrices | Vector;

const countOf = (operand: Operand): number => ("length" in operand ? operand.length : elementsOf(operand));

/**
 * Checks that the elements which are written are distinct, and apart from those that are read. Operands with gaps may
 * interleave, as the blocks of one matrix do, so an overlap is certain only where neither has any, or where two
 * matrices start together.
 */
export function checkWritable(name: string, written: Operand, read: Record<string, Operand>): void {
  const isSolid = (operand: Operand): boolean => operand.array.length <= countOf(operand);
  if (written.array.length < countOf(written))
    throw new UsageError(`the strides of ${name} put several results in one element`);
  for (const [otherName, other] of Object.entries(read)) {
    const startsTogether = "rows" in other && other.array.range.offset === written.array.range.offset;
    if (overlap(written.array, other.array) && (startsTogether || (isSolid(written) && isSolid(other))))
      throw new UsageError(`${name} overlaps ${otherName}; give it memory of its own`);
  }
}

/** c = alpha a + beta b, where each matrix of `a` is the sum of `parts` that follow each other. */
export function addMatrices(
  call: Call,
  kernel: Kernel,
  {
    a,
    b,
    c,
    alpha,
    beta,
    parts,
  }: { a: Matrices; b: Matrices; c: Matrices; alpha: Factor; beta: Factor; parts: number },
): void {
  const count = elementsOf(c);
  call.launch(kernel, { grid: Math.ceil(count / BLOCK), block: BLOCK }, [
    ...[a, b, c].map(matricesStruct),
    ...integers(c.rows, c.columns, count, parts),
    ...[alpha, beta].map((factor) => factorStruct(factor, a.array)),
  ]);
}

/** Room for each of `parts` shares of the sums in `result`. */
export function partsOf(call: Call, type: ArrayType, result: Matrices, parts: number): Matrices {
  const { rows, columns } = result;
  const array = call.scratch(type, parts * elementsOf(result));
  const batches = parts * result.batches;
  return { array, batches, rows, columns, rowStride: columns, columnStride: 1, batchStride: rows * columns };
}
