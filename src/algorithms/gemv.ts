import type { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import type { Module } from "../runtime/module.ts";
import {
  addMatrices,
  BLOCK,
  checkFactor,
  checkMatrices,
  checkSize,
  checkVector,
  checkWritable,
  elementsOf,
  type Factor,
  factorStruct,
  integers,
  type Matrices,
  matricesStruct,
  partsOf,
  REAL_TYPES,
  type RealArray,
  suffixOf,
  transposed,
  type Vector,
  vectorStruct,
} from "./blas/operands.ts";
import { type Call, checkBoolean } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/gemv.ptx?raw";

/** `y = alpha a x + beta y`. The other arguments mean what they do to `gemm` and to `axpy`. */
export interface GemvArguments {
  /** Row-major, and `m` by `n` with `transpose` too. */
  readonly a: RealArray;
  /** `n` long, or `m` with `transpose`. */
  readonly x: RealArray;
  readonly y: RealArray;
  readonly m: number;
  readonly n: number;
  readonly transpose?: boolean;
  readonly alpha?: Factor;
  readonly beta?: Factor;
  readonly lda?: number;
  readonly incX?: number;
  readonly incY?: number;
}

/** `c = alpha a + beta b`, all `m` by `n` once transposed. The other arguments mean what they do to `gemm`. */
export interface GeamArguments {
  readonly a: RealArray;
  /** Without it, `c` is a multiple of `a` or of its transpose. */
  readonly b?: RealArray;
  /** It may be `a` or `b`, if that is not transposed. */
  readonly c: RealArray;
  readonly m: number;
  readonly n: number;
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  readonly alpha?: Factor;
  /** By default 1. */
  readonly beta?: Factor;
  readonly lda?: number;
  readonly ldb?: number;
  readonly ldc?: number;
}

const GEMV_NAMES = ["a", "x", "y", "m", "n", "transpose", "alpha", "beta", "lda", "incX", "incY"] as const;
// biome-ignore format: one to a line would be a column
const GEAM_NAMES = ["a", "b", "c", "m", "n", "transposeA", "transposeB", "alpha", "beta", "lda", "ldb", "ldc"] as const;

/** Enough to fill a large GPU. */
const WANTED_BLOCKS = 1024;
/** Fewer are not worth a thread, and fewer than the second not worth the launch that adds up split sums. */
const [MIN_THREAD_TERMS, MIN_SPLIT_THREAD_TERMS] = [8, 32];
/** The rows of a block that reads across them: a warp's reads are then neighbours. */
const ROWS_ACROSS = 32;

const powerOfTwoFrom = (value: number): number => 2 ** Math.ceil(Math.log2(Math.max(value, 1)));

function asColumn({ array, length, increment }: Vector): Matrices {
  const first = increment < 0 ? array.subarray(-1) : array;
  return { array: first, batches: 1, rows: length, columns: 1, rowStride: increment, columnStride: 1, batchStride: 0 };
}

function planProduct(call: Call, module: Module, args: GemvArguments): void {
  const layout = { rows: checkSize("m", args.m), columns: checkSize("n", args.n), leading: args.lda };
  const kept = checkMatrices(call, "a", args.a, REAL_TYPES, layout);
  const a = checkBoolean("transpose", args.transpose) ? transposed(kept) : kept;
  const { type } = a.array;
  const x = checkVector(call, "x", args.x, [type], a.columns, args.incX);
  const y = checkVector(call, "y", args.y, [type], a.rows, args.incY);
  const alpha = checkFactor(call, "alpha", args.alpha ?? 1, type, y);
  const beta = checkFactor(call, "beta", args.beta ?? 0, type, y);
  checkWritable("y", y, { a, x });
  if (a.rows === 0) return;

  const terms = alpha === 0 ? 0 : a.columns;
  const fewestRows = a.columnStride === 1 ? 1 : Math.min(ROWS_ACROSS, powerOfTwoFrom(a.rows));
  const slices = Math.min(BLOCK / fewestRows, powerOfTwoFrom(terms / MIN_THREAD_TERMS));
  const blocks = Math.ceil((a.rows * slices) / BLOCK);
  const splits = Math.max(1, Math.floor(Math.min(WANTED_BLOCKS / blocks, terms / slices / MIN_SPLIT_THREAD_TERMS)));
  const column = asColumn(y);
  const parts = splits > 1 ? partsOf(call, type, column, splits) : undefined;
  const sums = parts ? { array: parts.array, length: parts.array.length, increment: 1 } : y;
  call.launch(module.kernel(`gemv_${suffixOf(a.array)}`), { grid: [blocks, splits], block: BLOCK }, [
    matricesStruct(a),
    ...[x, sums].map(vectorStruct),
    { struct: integers(a.rows, 1, terms, splits, Math.ceil(terms / splits)) },
    { u32: slices },
    ...(parts ? [1, 0] : [alpha, beta]).map((factor) => factorStruct(factor, sums.array)),
  ]);
  if (!parts) return;
  const kernel = module.kernel(`add_matrices_${suffixOf(a.array)}`);
  addMatrices(call, kernel, { a: parts, b: column, c: column, alpha, beta, parts: splits });
}

const isSame = (a: Matrices, b: Matrices): boolean =>
  a.array.range.offset === b.array.range.offset && a.rowStride === b.rowStride && a.columnStride === b.columnStride;

function planSum(call: Call, module: Module, args: GeamArguments): void {
  const forB = (["beta", "transposeB", "ldb"] as const).find((name) => args[name] !== undefined);
  if (forB && args.b === undefined) throw new UsageError(`${forB} is given without b; to add to c, give that as b too`);
  const size = { rows: checkSize("m", args.m), columns: checkSize("n", args.n) };
  const isTransposed = checkBoolean("transposeA", args.transposeA);
  const a = checkMatrices(call, "a", args.a, REAL_TYPES, { ...size, leading: args.lda, isTransposed });
  const { type } = a.array;
  const bLayout = { ...size, leading: args.ldb, isTransposed: checkBoolean("transposeB", args.transposeB) };
  const b = args.b === undefined ? a : checkMatrices(call, "b", args.b, [type], bLayout);
  const c = checkMatrices(call, "c", args.c, [type], { ...size, leading: args.ldc });
  const alpha = checkFactor(call, "alpha", args.alpha ?? 1, type, c);
  const beta = args.b === undefined ? 0 : checkFactor(call, "beta", args.beta ?? 1, type, c);
  checkWritable("c", c, { ...(isSame(a, c) ? {} : { a }), ...(isSame(b, c) ? {} : { b }) });
  if (elementsOf(c) > 0)
    addMatrices(call, module.kernel(`add_matrices_${suffixOf(c.array)}`), { a, b, c, alpha, beta, parts: 1 });
}

export async function load(
  context: Context,
): Promise<{ gemv: Algorithm<GemvArguments>; geam: Algorithm<GeamArguments> }> {
  const module = await context.loadModule({ ptx, file: "gemv.ptx" });
  return {
    gemv: defineAlgorithm<GemvArguments>(context, "gemv", GEMV_NAMES, (call, args) => planProduct(call, module, args)),
    geam: defineAlgorithm<GeamArguments>(context, "geam", GEAM_NAMES, (call, args) => planSum(call, module, args)),
  };
}
