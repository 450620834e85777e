import type { Context } from "../runtime/context.ts";
import type { ArrayType } from "../runtime/host-data.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Module } from "../runtime/module.ts";
import {
  addMatrices,
  checkFactor,
  checkMatrices,
  checkSize,
  checkWritable,
  elementsOf,
  type Factor,
  factorStruct,
  integers,
  type Matrices,
  matricesStruct,
  partsOf,
  suffixOf,
  transposed,
} from "./blas/operands.ts";
import { chooseTiling, withManyRegisters } from "./blas/tiling.ts";
import { type Call, checkBoolean } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/gemm.ptx?raw";

/** `c = alpha a b + beta c`, for row-major matrices. Halves are a `Float16Array`, or their bits in a `Uint16Array`. */
export interface GemmArguments {
  /** `m` by `k`, or `k` by `m` with `transposeA`. Floats, doubles or halves. */
  readonly a: DeviceArray;
  /** `k` by `n`, or `n` by `k` with `transposeB`. It has the type of `a`. */
  readonly b: DeviceArray;
  /** `m` by `n`. It has the type of `a`, or is of floats where that is of halves. */
  readonly c: DeviceArray;
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  /** By default 1. */
  readonly alpha?: Factor;
  /** By default 0, with which `c` is not read. */
  readonly beta?: Factor;
  /** The elements from one row of `a` to the next, as it is kept. By default rows touch. */
  readonly lda?: number;
  readonly ldb?: number;
  readonly ldc?: number;
  /** How many products there are. By default 1. */
  readonly batches?: number;
  /** The elements from one matrix of `a` to the next. By default they touch, and with 0 all products share one. */
  readonly strideA?: number;
  readonly strideB?: number;
  readonly strideC?: number;
}

// biome-ignore format: one to a line would be a column
const NAMES = [
  "a", "b", "c", "m", "n", "k", "transposeA", "transposeB", "alpha", "beta", "lda", "ldb", "ldc", "batches",
  "strideA", "strideB", "strideC",
] as const;

const { Float16Array } = globalThis as { Float16Array?: ArrayType };
const INPUT_TYPES = [Float32Array, Float64Array, ...(Float16Array ? [Float16Array] : []), Uint16Array];

/** Whether every group of four neighbours is aligned, and lies wholly inside or outside. */
function isAligned({ array, rows, columns, rowStride, columnStride, batchStride }: Matrices): boolean {
  const [along, across] = columnStride === 1 ? [columns, rowStride] : [rows, columnStride];
  return [array.range.offset / array.type.BYTES_PER_ELEMENT, along, across, batchStride].every((x) => x % 4 === 0);
}

function plan(call: Call, module: Module, args: GemmArguments): void {
  const [m, n, k] = (["m", "n", "k"] as const).map((name) => checkSize(name, args[name]));
  const batches = checkSize("batches", args.batches ?? 1);
  const a = checkMatrices(call, "a", args.a, INPUT_TYPES, {
    ...{ rows: m, columns: k, batches, leading: args.lda, stride: args.strideA },
    isTransposed: checkBoolean("transposeA", args.transposeA),
  });
  const { type } = a.array;
  const arithmetic = type.BYTES_PER_ELEMENT === 2 ? Float32Array : type;
  const b = checkMatrices(call, "b", args.b, [type], {
    ...{ rows: k, columns: n, batches, leading: args.ldb, stride: args.strideB },
    isTransposed: checkBoolean("transposeB", args.transposeB),
  });
  const resultLayout = { rows: m, columns: n, batches, leading: args.ldc, stride: args.strideC };
  const c = checkMatrices(call, "c", args.c, [...new Set([arithmetic, type])], resultLayout);
  const alpha = checkFactor(call, "alpha", args.alpha ?? 1, arithmetic, c);
  const beta = checkFactor(call, "beta", args.beta ?? 0, arithmetic, c);
  checkWritable("c", c, { a, b });
  if (elementsOf(c) === 0) return;

  const terms = alpha === 0 ? 0 : k;
  const {
    tile: common,
    splits,
    termsPerSplit,
    blocks,
  } = chooseTiling({ m, n, k: terms, batches }, type.BYTES_PER_ELEMENT, [a, b, c].every(isAligned));
  const { kind, vendor } = call.context.device;
  const tile = kind === "emulator" || vendor === "nvidia" ? withManyRegisters(common) : common;
  // Halves are rounded by the kernel that adds up the parts of split sums.
  const isDirect = splits === 1 && c.array.type.BYTES_PER_ELEMENT > 2;
  const sums = isDirect ? c : partsOf(call, arithmetic, c, splits);
  call.launch(module.kernel(tile.kernel), { grid: blocks, block: tile.threads }, [
    ...[a, transposed(b), sums].map(matricesStruct),
    { struct: integers(m, n, terms, splits, termsPerSplit) },
    ...(isDirect ? [alpha, beta] : [1, 0]).map((factor) => factorStruct(factor, sums.array)),
  ]);
  if (isDirect) return;
  addMatrices(call, module.kernel(`add_matrices_${suffixOf(c.array)}`), {
    a: sums,
    b: c,
    c,
    alpha,
    beta,
    parts: splits,
  });
}

export async function load(context: Context): Promise<{ gemm: Algorithm<GemmArguments> }> {
  const module = await context.loadModule({ ptx, file: "gemm.ptx" });
  return { gemm: defineAlgorithm<GemmArguments>(context, "gemm", NAMES, (call, args) => plan(call, module, args)) };
}
