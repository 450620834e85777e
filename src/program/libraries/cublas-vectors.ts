/** cuBLAS's calls on vectors, for one type. */
import type { Blocking } from "../channel.ts";
import { check } from "../cuda/errors.ts";
import type { Calls, Cuda } from "../cuda/state.ts";
import type { AlgorithmArguments } from "../protocol.ts";
import { BlasCall } from "./cublas-operands.ts";

type Pair = [x: bigint, incX: number, y: bigint, incY: number];

export function vectorCalls(cuda: Cuda, letter: "S" | "D"): Calls {
  const type = letter === "S" ? "f32" : "f64";

  /** BLAS takes a single vector for empty unless its increment is positive. */
  function* one(call: BlasCall, length: number, x: bigint, incX: number): Blocking<AlgorithmArguments> {
    const n = incX > 0 ? Math.max(length, 0) : 0;
    return { n, incX, x: yield* call.vector("x", x, type, n, incX) };
  }

  function* both(call: BlasCall, length: number, [x, incX, y, incY]: Pair): Blocking<AlgorithmArguments> {
    const n = Math.max(length, 0);
    return {
      n,
      incX,
      incY,
      x: yield* call.vector("x", x, type, n, incX),
      y: yield* call.vector("y", y, type, n, incY),
    };
  }

  function* update(
    name: "axpy" | "copy" | "swap" | "rot",
    handle: bigint,
    n: number,
    pair: Pair,
    factors: Record<string, bigint> = {},
  ): Blocking {
    const call = new BlasCall(cuda, handle);
    if (n <= 0) return;
    const written = name === "swap" || name === "rot" ? [pair[1], pair[3]] : [pair[3]];
    check(n === 1 || !written.includes(0), "NotSupported", "a vector that is written has an increment of 0");
    const args = { ...(yield* both(call, n, pair)) };
    for (const [each, pointer] of Object.entries(factors)) args[each] = yield* call.factor(each, pointer, type);
    yield* call.run(name, args);
  }

  const measure = (name: "asum" | "nrm2" | "iamax" | "iamin") =>
    function* (handle: bigint, n: number, x: bigint, incX: number, result: bigint): Blocking {
      const call = new BlasCall(cuda, handle);
      const args = yield* one(call, n, x, incX);
      if (name === "asum" || name === "nrm2") yield* call.runForResult(name, args, result, type);
      else yield* call.runForResult(name, { ...args, firstIndex: 1 }, result, "i32");
    };

  return {
    [`cublas${letter}axpy`]: (handle: bigint, n: number, alpha: bigint, ...pair: Pair) =>
      update("axpy", handle, n, pair, { alpha }),
    [`cublas${letter}copy`]: (handle: bigint, n: number, ...pair: Pair) => update("copy", handle, n, pair),
    [`cublas${letter}swap`]: (handle: bigint, n: number, ...pair: Pair) => update("swap", handle, n, pair),
    [`cublas${letter}rot`]: (handle: bigint, n: number, ...[x, incX, y, incY, cos, sin]: [...Pair, bigint, bigint]) =>
      update("rot", handle, n, [x, incX, y, incY], { cos, sin }),
    *[`cublas${letter}scal`](handle: bigint, n: number, alpha: bigint, x: bigint, incX: number) {
      const call = new BlasCall(cuda, handle);
      yield* call.run("scal", { ...(yield* one(call, n, x, incX)), alpha: yield* call.factor("alpha", alpha, type) });
    },
    *[`cublas${letter}dot`](handle: bigint, n: number, ...[x, incX, y, incY, result]: [...Pair, bigint]) {
      const call = new BlasCall(cuda, handle);
      yield* call.runForResult("dot", yield* both(call, n, [x, incX, y, incY]), result, type);
    },
    [`cublas${letter}asum`]: measure("asum"),
    [`cublas${letter}nrm2`]: measure("nrm2"),
    [`cublasI${letter.toLowerCase()}amax`]: measure("iamax"),
    [`cublasI${letter.toLowerCase()}amin`]: measure("iamin"),
  };
}
