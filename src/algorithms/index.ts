export type { Factor, RealArray } from "./blas/operands.ts";
export type { Algorithm } from "./define.ts";
export type { FftAlgorithms, FftArguments } from "./fft.ts";
export type { GemmArguments } from "./gemm.ts";
export type { GeamArguments, GemvArguments } from "./gemv.ts";
export { type AlgorithmName, type Algorithms, loadAlgorithms } from "./load.ts";
export type { VectorAlgorithms, VectorArguments, VectorPairArguments } from "./vectors.ts";
