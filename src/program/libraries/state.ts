/** What cuBLAS and cuFFT keep, until the device is reset. */
import type { AlgorithmName } from "../../algorithms/load.ts";
import { Handles } from "../cuda/handles.ts";
import type { Block } from "../protocol.ts";

export interface BlasHandle {
  stream: bigint;
  /** As in `cublasPointerMode_t`. */
  pointerMode: number;
  /** These are only kept to be read back: every product is in full precision, and none uses atomics. */
  mathMode: number;
  atomicsMode: number;
}

export interface FftLayout {
  readonly type: number;
  readonly shape: readonly number[];
  readonly batches: number;
  /** From one signal to the next, and then along each axis. Absent for cuFFT's basic layout. */
  readonly strides?: { readonly input: readonly number[]; readonly output: readonly number[] };
}

export interface FftPlan {
  stream: bigint;
  layout?: FftLayout;
}

export class LibraryState {
  readonly loaded = new Set<AlgorithmName>();
  workspace: Block | undefined;
  readonly blasHandles = new Handles<BlasHandle>("InitializationError");
  readonly fftPlans = new Map<number, FftPlan>();
  fftPlanCount = 0;
}
