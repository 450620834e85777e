/**
 * cuBLAS's calls on matrices. Its matrices are column-major and the algorithms' are row-major, so each is seen as its
 * transpose, and a product has its operands swapped.
 */
import type { Blocking } from "../channel.ts";
import { check, fail } from "../cuda/errors.ts";
import type { Calls, Cuda } from "../cuda/state.ts";
import type { ElementType } from "../protocol.ts";
import { BlasCall, checkSizes, isTransposed, stored } from "./cublas-operands.ts";

/** By `cudaDataType`. */
const ELEMENT_TYPES: readonly ElementType[] = ["f32", "f64", "f16"];
/** The type of the factors, by `cublasComputeType_t`. */
// biome-ignore format: a line for each type
const FACTOR_TYPES: Readonly<Record<number, ElementType | undefined>> = {
  64: "f16", 65: "f16",
  68: "f32", 69: "f32", 74: "f32", 75: "f32", 77: "f32",
  70: "f64", 71: "f64",
};
/** The inputs, the result and the factors. */
const PRODUCT_TYPES = ["f32 f32 f32", "f64 f64 f64", "f16 f16 f16", "f16 f16 f32", "f16 f32 f32"];

type Operand = [pointer: bigint, type: number, leading: number, stride: bigint];
// biome-ignore format: as cuBLAS groups them
type ProductArguments = [
  handle: bigint, operationA: number, operationB: number, m: number, n: number, k: number,
  alpha: bigint, ...Operand, ...Operand, beta: bigint, ...Operand, batches: number, computeType: number,
];

/** The header makes every other product of this one. */
function* multiply(cuda: Cuda, args: ProductArguments): Blocking {
  const [handle, operationA, operationB, m, n, k, alphaAt, aAt, aType, lda, aStride, ...rest] = args;
  const [bAt, bType, ldb, bStride, betaAt, cAt, cType, ldc, cStride, batches, computeType] = rest;
  const call = new BlasCall(cuda, handle);
  const [transposeA, transposeB] = [isTransposed(operationA), isTransposed(operationB)];
  checkSizes({ m, n, k, batchCount: batches });
  const [a, b, c] = [
    stored("A", aAt, lda, m, k, transposeA),
    stored("B", bAt, ldb, k, n, transposeB),
    stored("C", cAt, ldc, m, n),
  ];
  const [input, output, factors] = [ELEMENT_TYPES[aType], ELEMENT_TYPES[cType], FACTOR_TYPES[computeType]];
  if (!factors || aType !== bType || !PRODUCT_TYPES.includes(`${input} ${output} ${factors}`))
    fail("NotSupported", "a product must be of floats, of doubles or of halves");
  if (m * n * batches === 0) return;
  const [strideA, strideB, strideC] = [aStride, bStride, cStride].map((stride) => (batches > 1 ? Number(stride) : 0));
  check(Math.min(strideA, strideB, strideC) >= 0, "NotSupported", "the stride of a batch is negative");
  const [alpha, beta] = [yield* call.factor("alpha", alphaAt, factors), yield* call.factor("beta", betaAt, factors)];
  // With a zero alpha, A and B need not exist.
  const used = alpha === 0 ? { columns: 0 } : {};
  yield* call.run("gemm", {
    ...{ m: n, n: m, k: alpha === 0 ? 0 : k, batches, alpha, beta, transposeA: transposeB, transposeB: transposeA },
    ...{ lda: ldb, ldb: lda, ldc, strideA: strideB, strideB: strideA, strideC },
    b: yield* call.matrices({ ...a, ...used }, input, batches, strideA),
    a: yield* call.matrices({ ...b, ...used }, input, batches, strideB),
    c: yield* call.matrices(c, output, batches, strideC),
  });
}

type Strided = [pointer: bigint, step: number];

function typedCalls(cuda: Cuda, letter: "S" | "D"): Calls {
  const type = letter === "S" ? "f32" : "f64";

  function* gemv(
    handle: bigint,
    operation: number,
    m: number,
    n: number,
    ...rest: [bigint, ...Strided, ...Strided, bigint, ...Strided]
  ): Blocking {
    const [alpha, aAt, lda, x, incX, beta, y, incY] = rest;
    const call = new BlasCall(cuda, handle);
    const transposes = isTransposed(operation);
    checkSizes({ m, n });
    const a = stored("A", aAt, lda, m, n);
    check(incX !== 0 && incY !== 0, "InvalidValue", "an increment is 0");
    if (m * n === 0) return;
    yield* call.run("gemv", {
      ...{ m: n, n: m, transpose: !transposes, lda, incX, incY },
      alpha: yield* call.factor("alpha", alpha, type),
      beta: yield* call.factor("beta", beta, type),
      a: yield* call.matrices(a, type),
      x: yield* call.vector("x", x, type, transposes ? m : n, incX),
      y: yield* call.vector("y", y, type, transposes ? n : m, incY),
    });
  }

  /** A += alpha x y' is a product with one term. */
  function* ger(
    handle: bigint,
    m: number,
    n: number,
    alpha: bigint,
    ...rest: [...Strided, ...Strided, ...Strided]
  ): Blocking {
    const [x, incX, y, incY, aAt, lda] = rest;
    const call = new BlasCall(cuda, handle);
    checkSizes({ m, n });
    const a = stored("A", aAt, lda, m, n);
    check(incX !== 0 && incY !== 0, "InvalidValue", "an increment is 0");
    check(incX > 0 && incY > 0, "NotSupported", `the increments of cublas${letter}ger must be positive`);
    if (m * n === 0) return;
    yield* call.run("gemm", {
      ...{ m: n, n: m, k: 1, transposeB: true, lda: incY, ldb: incX, ldc: lda, beta: 1 },
      alpha: yield* call.factor("alpha", alpha, type),
      a: yield* call.vector("y", y, type, n, incY),
      b: yield* call.vector("x", x, type, m, incX),
      c: yield* call.matrices(a, type),
    });
  }

  function* geam(
    handle: bigint,
    operationA: number,
    operationB: number,
    m: number,
    n: number,
    ...rest: [bigint, ...Strided, bigint, ...Strided, ...Strided]
  ): Blocking {
    const [alphaAt, aAt, lda, betaAt, bAt, ldb, cAt, ldc] = rest;
    const call = new BlasCall(cuda, handle);
    checkSizes({ m, n });
    const c = stored("C", cAt, ldc, m, n);
    const [alpha, beta] = [yield* call.factor("alpha", alphaAt, type), yield* call.factor("beta", betaAt, type)];
    // An operand whose factor is zero need not exist, and is not read, so C stands in for it.
    const [transposeA, transposeB] = [isTransposed(operationA) && alpha !== 0, isTransposed(operationB) && beta !== 0];
    const a = alpha === 0 ? c : stored("A", aAt, lda, m, n, transposeA);
    const b = beta === 0 ? c : stored("B", bAt, ldb, m, n, transposeB);
    const isInPlace =
      (aAt !== cAt || (!transposeA && a.leading === ldc)) && (bAt !== cAt || (!transposeB && b.leading === ldc));
    check(isInPlace, "InvalidValue", "C may be A or B only with no transpose and the same leading dimension");
    yield* call.run("geam", {
      ...{ m: n, n: m, transposeA, transposeB, alpha, beta, lda: a.leading, ldb: b.leading, ldc },
      ...{ a: yield* call.matrices(a, type), b: yield* call.matrices(b, type), c: yield* call.matrices(c, type) },
    });
  }

  return { [`cublas${letter}gemv`]: gemv, [`cublas${letter}ger`]: ger, [`cublas${letter}geam`]: geam };
}

export const matrixCalls = (cuda: Cuda): Calls => ({
  cublasGemmStridedBatchedEx: (...args: ProductArguments) => multiply(cuda, args),
  ...typedCalls(cuda, "S"),
  ...typedCalls(cuda, "D"),
});
