/** cuBLAS's other calls on matrices. They are column-major, so the algorithms see each as its transpose. */
import type { Blocking } from "../channel.ts";
import { check } from "../cuda/errors.ts";
import type { Calls, Cuda } from "../cuda/state.ts";
import { BlasCall, checkSizes, isTransposed, stored } from "./cublas-operands.ts";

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
    check(incY !== 0, "InvalidValue", "incy is 0");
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
  ...typedCalls(cuda, "S"),
  ...typedCalls(cuda, "D"),
});
