/** Thrust's sort of numbers. Its kernels are compiled ahead of time, since they would double a program's compile time. */
import { check } from "../cuda/errors.ts";
import type { Calls, Cuda } from "../cuda/state.ts";
import { submit, viewAt } from "./library.ts";

/** By their numbers in include/no-toolkit/warploom/thrust/sorting.h. */
const TYPES = ["u32", "i32", "f32", "u64", "i64", "f64"] as const;

export function thrustCalls(cuda: Cuda): Calls {
  function arrayAt(name: string, pointer: bigint, type: number, length: number) {
    check(type in TYPES, "InvalidValue");
    return viewAt(cuda, name, pointer, TYPES[type], length >>> 0);
  }

  return {
    *warploomSort(
      keys: bigint,
      keyType: number,
      values: bigint,
      valueType: number,
      length: number,
      descending: number,
      stream: bigint,
    ) {
      yield* submit(cuda, stream, "sort", {
        keys: yield* arrayAt("the range of keys", keys, keyType, length),
        ...(values !== 0n && { values: yield* arrayAt("the range of values", values, valueType, length) }),
        descending: descending !== 0,
        order: "cuda",
      });
    },
  };
}
