/** cuBLAS's handles and statuses. `cublas_v2.h` makes its transfers of the runtime's. */
import { check } from "../cuda/errors.ts";
import type { Calls, Cuda } from "../cuda/state.ts";
import { int, pointer } from "../structs.ts";
import { matrixCalls } from "./cublas-matrices.ts";
import { PointerMode } from "./cublas-operands.ts";
import { productCalls } from "./cublas-products.ts";
import { vectorCalls } from "./cublas-vectors.ts";
import { type Statuses, withStatuses } from "./library.ts";

/** As in `cublasStatus_t`. */
const statuses: Statuses = {
  InitializationError: 1,
  MemoryAllocation: 3,
  InvalidValue: 7,
  NotSupported: 15,
  other: 13,
};

const MATH_MODES = [0, 1, 2, 3, 16, 17, 18, 19];

function handleCalls(cuda: Cuda): Calls {
  const handles = () => cuda.state.libraries.blasHandles;
  const mode = (name: string, field: "pointerMode" | "mathMode" | "atomicsMode", values: number[]): Calls => ({
    [`cublasSet${name}`](handle: bigint, value: number) {
      const settings = handles().get(handle);
      check(values.includes(value));
      settings[field] = value;
    },
    [`cublasGet${name}`]: (handle: bigint, result: bigint) => cuda.give(int, result, handles().get(handle)[field]),
  });
  return {
    cublasCreate: (result: bigint) =>
      cuda.give(
        pointer,
        result,
        handles().add({ stream: 0n, pointerMode: PointerMode.host, mathMode: 0, atomicsMode: 0 }),
      ),
    cublasDestroy: (handle: bigint) => void handles().take(handle),
    cublasSetStream(handle: bigint, stream: bigint) {
      handles().get(handle).stream = stream;
    },
    cublasGetStream: (handle: bigint, result: bigint) => cuda.give(pointer, result, handles().get(handle).stream),
    ...mode("PointerMode", "pointerMode", Object.values(PointerMode)),
    ...mode("MathMode", "mathMode", MATH_MODES),
    ...mode("AtomicsMode", "atomicsMode", [0, 1]),
  };
}

export const cublasImports = (cuda: Cuda): ReturnType<typeof withStatuses> =>
  withStatuses(cuda, statuses, {
    ...handleCalls(cuda),
    ...vectorCalls(cuda, "S"),
    ...vectorCalls(cuda, "D"),
    ...matrixCalls(cuda),
    ...productCalls(cuda),
  });
